"""Keeping a roster in step with files in the repository."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from reviewers import membership
from reviewers.models import Role
from reviewers.roster_page import Page
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Origin, Repository, RosterFile
from reviewhub.workflow.actions.roster_imports import in_words, source_for
from reviewhub.workflow.actions.rosters import Actor, begin, conclude, record
from reviewhub.workflow.actions.steps import clean
from reviewhub.workflow.refusals import Invalid, Missing

MOST_FILES = 10


@dataclass(frozen=True)
class Reading:
    """A new version of a file: its page, or why it has none."""

    file: RosterFile
    version: str
    page: Page | None = None
    problem: str = ""


@transaction.atomic
def follow(repository: Repository, *, actor: Actor, path: str, role: Role | None = None) -> RosterFile:
    begin(repository, actor)
    path = _tidy(path)
    if repository.roster_files.exclude(path=path).count() >= MOST_FILES:
        raise Invalid(f"A repository can follow at most {MOST_FILES} files. Stop following one first.")
    file, is_new = repository.roster_files.get_or_create(path=path)
    if is_new or file.role != (role or ""):
        file.role, file.version = role or "", ""
        file.save(update_fields=["role", "version"])
        whose = f", as a list of {role}s" if role else ""
        record(repository, Event.Kind.ROSTER_CHANGED, actor, f"Began to follow `{path}`{whose}")
    work.request_roster_files(repository)
    return file


@transaction.atomic
def stop_following(repository: Repository, *, actor: Actor, path: str) -> None:
    """Everyone stays as they are."""
    begin(repository, actor)
    path = _tidy(path)
    if not repository.roster_files.filter(path=path).delete()[0]:
        raise Missing(f"`{path}` is not being followed.")
    record(repository, Event.Kind.ROSTER_CHANGED, actor, f"Stopped following `{path}`")


@transaction.atomic
def keep_in_step(repository: Repository, readings: Sequence[Reading]) -> None:
    """All files give their people before any retires one, since a commit can move someone between two."""
    roster = begin(repository, Origin.AUTOMATIC)
    imports = []
    for reading in readings:
        file = reading.file
        # An admin may have stopped following it, or chosen another role, while git was read.
        row = repository.roster_files.filter(pk=file.pk, role=file.role, repository__roster=roster)
        if row.update(version=reading.version, problem=reading.problem) and reading.page:
            row.update(read_at=timezone.now(), warnings=reading.page.warnings)
            result = membership.import_page(roster, reading.page, source_for(roster, file))
            imports.append((file, reading.page, result))
    for file, page, result in imports:
        membership.retire_unlisted(roster, page, source_for(roster, file), result)
        if result.has_changes or result.notes or file.read_at is None:
            conclude(repository, Origin.AUTOMATIC, in_words(f"Read `{file}`", result))


def _tidy(path: str) -> str:
    path = (
        clean(path, if_empty="Give the file's path in the repository.").removeprefix("./").removeprefix("/")
    )
    if (
        {"", ".", ".."} & set(path.split("/"))
        or not path.isprintable()
        or len(path) > RosterFile.LONGEST_PATH
    ):
        raise Invalid("Give a file's path from the repository's root, such as `docs/reviewers.md`.")
    return path
