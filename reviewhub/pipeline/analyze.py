"""Reads a pull request's head from the mirror, and analyses it once for each standards and description."""

from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.db.models import F

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.analysis.python.syntax import forget_trees
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.kinds import JobFailed, RunAgain
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline import access, comparisons, standards
from reviewhub.pulls import analyses, diffs, likenesses, outlines, work
from reviewhub.pulls.masking import masked
from reviewhub.pulls.models import Analysis, PullRequest, Repository, Revision
from reviewhub.pulls.standards import in_force
from reviewhub.workflow.staging import restage

FETCH_BATCH = 50
MOST_FAILURES = 3


@work.ANALYZE.handles
def analyse_pull(pull_id: int) -> None:
    pull = _load(pull_id)
    if not pull.is_open or pull.revision is None:
        return
    is_current = analyses.is_current(pull)
    if is_current and not comparisons.heads_to_compare(pull):
        return
    with access.working_on(pull.repository) as mirror:
        _fetch(pull, mirror)
        branch, base_tip = _base(pull, mirror)
        base = mirror.repo.merge_base(base_tip, pull.head)
        if base is None:
            raise JobFailed(f"It shares no history with {pull.base_branch}. Rebase it.", is_permanent=True)
        comparisons.compare_reviewed_heads(pull, pull.revision, mirror, base, base_tip)
        if is_current:
            with transaction.atomic():
                restage(PullRequest.objects.locked(pull_id))
            return
        standards.read_branch_once(pull.repository, mirror.repo, branch, base_tip)
        change = _read_change(pull, pull.revision, mirror, base)
        _analyse(pull, pull.revision, change, branch, mirror)
    # Only after the commit: whoever changed the standards before it could not see this analysis.
    if (latest := _load(pull_id)).is_analysed and not analyses.is_current(latest):
        raise RunAgain


def _load(pull_id: int) -> PullRequest:
    return PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)


def _analyse(pull: PullRequest, revision: Revision, change: Change, branch: str, mirror: Mirror) -> None:
    """Earlier findings stay until the new ones replace them."""
    moves = comparisons.moves_to(pull, revision, mirror, change)
    # Storing the diff may have masked a secret in them.
    pull.refresh_from_db(fields=["title", "body", "masked_in_description"])
    applied = in_force(pull.repository, pull.base_branch)
    gone = f"The base branch `{pull.base_branch}` is gone, so the change is set against `{branch}`."
    remarks = () if branch == pull.base_branch else (gone,)
    change = replace(change, description=analyses.description_of(pull), remarks=remarks)
    report = analyze(change, settings.LIMITS, applied.standards)
    if report.validation.failed:
        access.check_mirror(mirror)
    report = replace(report, validation=replace(report.validation, standards=applied.source))
    outline = outline_of(change, settings.LIMITS)
    likeness = likeness_of(change, settings.LIMITS)
    forget_trees()
    with transaction.atomic():
        current = PullRequest.objects.locked(pull.pk)
        outlines.store_outline(current, revision, outline)
        likenesses.store_likeness(current, revision, likeness)
        analyses.store_report(
            current, revision, report, applied.standards, analyses.description_fingerprint(pull), moves
        )
        analyses.summarise(current)
        work.request_conflicts(pull.repository)
        work.request_duplicates(current)
        work.request_collisions(current)
        work.request_placing_of_uploads(current)


@work.ANALYZE.on_give_up
@transaction.atomic
def record_failure(pull_id: int, reason: str) -> None:
    pull = PullRequest.objects.locked(pull_id)
    if not analyses.is_current(pull):
        failure = {"analysis": Analysis.FAILED, "error": masked(pull, reason), "failures": F("failures") + 1}
        pull.revisions.current().update(**failure)
        analyses.summarise(pull)
        restage(pull)
        work.request_routing(pull)
        work.request_duplicates(pull)
        work.request_collisions(pull)


def retry_failures(repository: Repository) -> None:
    """Call it only after a fetch has worked, so that an outage does not use up the tries."""
    failed = repository.pulls.open().filter(analysis=Analysis.FAILED, revision__failures__lt=MOST_FAILURES)
    for pull in with_gaps(failed):
        work.request_analysis(pull)


def _fetch(pull: PullRequest, mirror: Mirror) -> None:
    was_retargeted = pull.revisions.filter(head=pull.head).count() > 1
    if was_retargeted or not mirror.has(pull.head):
        # One round trip serves the next jobs as well.
        waiting = pull.repository.pulls.open().filter(analysis=Analysis.PENDING).order_by("-updated_at")
        numbers = {pull.number, *waiting.values_list("number", flat=True)[:FETCH_BATCH]}
        mirror.fetch(() if pull.is_branch else numbers, unless_has="" if was_retargeted else pull.head)
    if not mirror.fetch_commit(pull.head):
        raise JobFailed(
            f"The source does not give the commit {pull.head[:8]}. It may just have been replaced."
        )
    mirror.keep(pull.head)


def _base(pull: PullRequest, mirror: Mirror) -> tuple[str, str]:
    """The branch to compare with, and its tip."""
    if not mirror.tip_of(pull.base_branch):
        mirror.fetch()
    for branch in (pull.base_branch, pull.repository.default_branch):
        if tip := mirror.tip_of(branch):
            return branch, tip
    raise JobFailed(f"The base branch {pull.base_branch} is gone.", is_permanent=True)


def _read_change(pull: PullRequest, revision: Revision, mirror: Mirror, base: str) -> Change:
    """The diff is stored at once, so that stage and suggestions do not depend on the rules."""
    change = Change.between(mirror.repo, base, pull.head, settings.LIMITS)
    if pull.is_analysed and base == revision.base and not revision.is_pruned:
        return change  # the same diff as is stored
    with transaction.atomic():
        current = PullRequest.objects.locked(pull.pk)
        comparisons.store_fingerprints(revision, change)
        diffs.store_files(current, revision, change.files)
        analyses.summarise(current)
        restage(current)
        work.request_routing(current)
    return change
