"""Stores a tool's run: as findings once the diff is known, and until then as it came."""

from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from reviewers.models import Person
from reviewhub.analysis.report import FindingSource
from reviewhub.analysis.secrets import Masker
from reviewhub.analysis.uploads.outcome import Outcome, outcome_of
from reviewhub.analysis.uploads.selection import Changed
from reviewhub.analysis.uploads.values import ToolRun
from reviewhub.git.diff import FileStatus
from reviewhub.pulls import analyses, outside
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import (
    FileList,
    Finding,
    FormerFinding,
    OutsideRun,
    PullRequest,
    Repository,
    Revision,
    Upload,
)

# What may wait in one repository. Past either, the oldest go.
MOST_WAITING = 1_000
LARGEST_UPLOADS_WAITING = 4

_AS_JSON = TypeAdapter(ToolRun)


def masked(run: ToolRun, pull: PullRequest | None) -> ToolRun:
    """What `keep` and `place` take."""
    texts = run.texts()
    return run.masked(masker_for(pull, texts) if pull else Masker(texts))


def keep(repository: Repository, number: int, head: str, run: ToolRun, *, by: Person) -> None:
    text = _AS_JSON.dump_json(run).decode()
    columns = {"run": text, "size": len(text), "by": by, "at": timezone.now()}
    repository.uploads.update_or_create(number=number, head=head, name=run.name, defaults=columns)
    _make_room(repository)


def _make_room(repository: Repository) -> None:
    room = LARGEST_UPLOADS_WAITING * settings.LIMITS.sarif_bytes
    for position, (pk, size) in enumerate(repository.uploads.order_by("-at").values_list("pk", "size")):
        if position >= MOST_WAITING or room < 0:
            repository.uploads.filter(pk=pk).delete()
        room -= size


def run_of(upload: Upload) -> ToolRun:
    return _AS_JSON.validate_json(upload.run)


def place(pull: PullRequest, revision: Revision, run: ToolRun) -> Outcome:
    """The caller holds the lock."""
    files = (
        Changed(
            file.path,
            file.old_path,
            file.patch,
            is_new=file.status == FileStatus.ADDED,
            is_omitted=file.is_omitted,
        )
        for file in revision.files.exclude(status=FileStatus.DELETED)
    )
    lists = FileList.objects.filter(branch__repository=pull.repository_id, branch__name=pull.base_branch)
    base_paths = {path for each in lists for path in each.paths}
    outcome = outcome_of(run, files, base_paths)
    outside.store_run(
        pull,
        revision,
        FindingSource.TOOL,
        run.name,
        outcome.findings,
        note=outcome.note,
        is_complete=outcome.is_complete,
    )
    pull.uploads.filter(head=revision.head, name=run.name).delete()
    return outcome


def shown_of(revision: Revision, name: str) -> object:
    """All that one tool's uploads have left on a revision, to tell whether another has changed it."""
    findings = revision.findings.filter(source=FindingSource.TOOL, source_name=name).order_by("fingerprint")
    runs = revision.outside_runs.filter(source=FindingSource.TOOL, name=name)
    return [
        *findings.values_list("fingerprint", "severity", *Finding.TEXTS),
        *runs.values_list("note"),
    ]


def names_on(revision: Revision) -> set[str]:
    runs = revision.outside_runs.filter(source=FindingSource.TOOL).values_list("name", flat=True)
    findings = revision.findings.filter(source=FindingSource.TOOL).values_list("source_name", flat=True)
    return {*runs, *findings}


def remove(pull: PullRequest, name: str) -> bool:
    """From every revision, or else its findings would seem to have been fixed. False if there was nothing."""
    its_own = Q(revision__pull=pull, source=FindingSource.TOOL)
    places: list[QuerySet[Any]] = [
        pull.uploads.filter(name=name),
        OutsideRun.objects.filter(its_own, name=name),
        Finding.objects.filter(its_own, source_name=name),
        pull.outcomes.filter(source=FindingSource.TOOL, source_name=name),
        FormerFinding.objects.filter(its_own, source_name=name),
    ]
    removed = sum(rows.delete()[0] for rows in places)
    if removed:
        analyses.summarise(pull)
    return bool(removed)
