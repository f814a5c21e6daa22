"""Reads a pull request's head from the mirror, and analyses it once."""

from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.db.models import F

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import DEFAULT_PACK, load_pack
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.kinds import JobFailed
from reviewhub.pipeline import access, comparisons
from reviewhub.pulls import analyses, work
from reviewhub.pulls.models import Analysis, PullRequest, Repository, Revision
from reviewhub.workflow.staging import restage

FETCH_BATCH = 50
MOST_FAILURES = 3


@work.ANALYZE.handles
def analyse_pull(pull_id: int) -> None:
    pull = PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)
    if not pull.is_open or pull.revision is None:
        return
    if pull.is_analysed and not comparisons.heads_to_compare(pull):
        return
    with access.explained():
        mirror = access.mirror_of(pull.repository)
        _fetch(pull, mirror)
        base_tip, caveats = _base_tip(pull, mirror)
        comparisons.compare_reviewed_heads(pull, mirror, base_tip)
        if pull.is_analysed:
            with transaction.atomic():
                restage(PullRequest.objects.locked(pull_id))
            return
        change = _read_change(pull, pull.revision, mirror, base_tip)
        report = analyze(change, settings.LIMITS, load_pack(DEFAULT_PACK))
    validation = replace(report.validation, not_checked=(*caveats, *report.validation.not_checked))
    with transaction.atomic():
        current = PullRequest.objects.locked(pull_id)
        analyses.store_report(pull.revision, replace(report, validation=validation))
        analyses.summarise(current)


@work.ANALYZE.on_give_up
@transaction.atomic
def record_failure(pull_id: int, reason: str) -> None:
    pull = PullRequest.objects.locked(pull_id)
    if not pull.is_analysed:
        pull.revisions.current().update(analysis=Analysis.FAILED, error=reason, failures=F("failures") + 1)
        analyses.summarise(pull)
        work.request_routing(pull)


def retry_failures(repository: Repository) -> None:
    """Call it only after a fetch has worked, so that an outage does not use up the tries."""
    failed = repository.pulls.open().filter(analysis=Analysis.FAILED, revision__failures__lt=MOST_FAILURES)
    for pull in failed:
        work.request_analysis(pull)


def _fetch(pull: PullRequest, mirror: Mirror) -> None:
    was_retargeted = pull.revisions.filter(head=pull.head).count() > 1
    if was_retargeted or not mirror.has(pull.head):
        # One round trip serves the next jobs as well.
        waiting = pull.repository.pulls.open().filter(analysis=Analysis.PENDING).order_by("-updated_at")
        numbers = {pull.number, *waiting.values_list("number", flat=True)[:FETCH_BATCH]}
        is_branch = not pull.repository.is_on_github and pull.head_branch
        mirror.fetch(() if is_branch else numbers, unless_has="" if was_retargeted else pull.head)
    if not mirror.fetch_commit(pull.head):
        raise JobFailed(
            f"The source does not give the commit {pull.head[:8]}. It may just have been replaced."
        )
    mirror.keep(pull.head)


def _base_tip(pull: PullRequest, mirror: Mirror) -> tuple[str, list[str]]:
    """The commit to compare with, and what a reader should know about that choice."""
    if not mirror.tip_of(pull.base_branch):
        mirror.fetch()
    if tip := mirror.tip_of(pull.base_branch):
        return tip, []
    default = pull.repository.default_branch
    if tip := mirror.tip_of(default):
        return tip, [
            f"The base branch `{pull.base_branch}` is gone, so the change is set against `{default}`."
        ]
    raise JobFailed(f"The base branch {pull.base_branch} is gone.", is_permanent=True)


def _read_change(pull: PullRequest, revision: Revision, mirror: Mirror, base_tip: str) -> Change:
    """The diff is stored at once, so that stage and suggestions do not depend on the rules."""
    base = mirror.repo.merge_base(base_tip, pull.head)
    if base is None:
        raise JobFailed(f"It shares no history with {pull.base_branch}. Rebase it.", is_permanent=True)
    change = Change.between(mirror.repo, base, pull.head, settings.LIMITS)
    with transaction.atomic():
        current = PullRequest.objects.locked(pull.pk)
        comparisons.store_fingerprints(revision, change)
        analyses.store_files(revision, change.files)
        analyses.summarise(current)
        restage(current)
        work.request_routing(current)
    return change
