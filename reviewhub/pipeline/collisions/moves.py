"""When a base branch moves, reads again only the footprints that the move can have outdated."""

from collections.abc import Iterator

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet

from reviewhub.analysis.change import Change
from reviewhub.analysis.collisions.reading import footprint_of
from reviewhub.analysis.collisions.values import Footprint
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline import access
from reviewhub.pulls import footprints, work
from reviewhub.pulls.models import Analysis, PullRequest, Repository, StoredFootprint


@work.FOLLOW_BASES.handles
def follow_bases(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    stored = StoredFootprint.objects.filter(pull__repository=repository)
    for branch, tip in repository.base_branches.values_list("name", "tip"):
        behind = stored.filter(revision__base_branch=branch).exclude(tip=tip)
        for old_tip in set(behind.values_list("tip", flat=True)):
            with access.working_on(repository) as mirror:
                move = _move(mirror, old_tip, tip)
            with transaction.atomic():
                outdated = set(behind.filter(tip=old_tip).values_list("pk", flat=True))
                if move is not None:
                    outdated &= footprints.outdated_by(repository, branch, move)
                _request(repository, outdated)
                behind.filter(tip=old_tip).update(tip=tip)
    _request(repository, {*_out_of_step(repository), *_no_longer_waiting(repository, stored)})


def _move(mirror: Mirror, old_tip: str, tip: str) -> Footprint | None:
    """None if it cannot be told, and so may have changed anything."""
    if not (old_tip and mirror.fetch_commit(tip) and mirror.fetch_commit(old_tip)):
        return None
    try:
        return footprint_of(
            Scope(Change.between(mirror.repo, old_tip, tip, settings.LIMITS), settings.LIMITS)
        )
    except OutOfTime:
        return None


def _out_of_step(repository: Repository) -> list[int]:
    """Makes up for any closing, reopening or push that asked for nothing."""
    is_due = Q(state=PullRequest.State.OPEN, analysis__in=[Analysis.DONE, Analysis.PARTIAL])
    unread = repository.pulls.filter(is_due).filter(Q(footprint=None) | ~Q(footprint__revision=F("revision")))
    left = repository.pulls.filter(footprint__isnull=False).exclude(state=PullRequest.State.OPEN)
    return [*unread.values_list("pk", flat=True), *left.values_list("pk", flat=True)]


def _no_longer_waiting(repository: Repository, stored: QuerySet[StoredFootprint]) -> Iterator[int]:
    """A commit can reach the base branch before we hear that its pull request has merged."""
    rows = stored.filter(awaited_commits__isnull=False).values_list("pk", "awaited_commits")
    waiting = {pull_id: commits for pull_id, commits in rows if commits}
    awaited = {commit for commits in waiting.values() for commit in commits}
    merged = repository.pulls.filter(state=PullRequest.State.MERGED, merge_commit__in=awaited)
    known = set(merged.values_list("merge_commit", flat=True))
    return (pull_id for pull_id, commits in waiting.items() if not known.isdisjoint(commits))


def _request(repository: Repository, pull_ids: set[int]) -> None:
    for pull in with_gaps(repository.pulls.only("repository").in_bulk(pull_ids).values()):
        work.request_collisions(pull, is_urgent=False)
