"""Reads one pull request's footprint, and stores whom it collides with."""

from dataclasses import replace

from django.conf import settings

from reviewhub.analysis.collisions.breaks import files_behind
from reviewhub.analysis.collisions.landed import landed_breaks
from reviewhub.analysis.collisions.reading import footprint_of, landing_of
from reviewhub.analysis.collisions.values import Footprint
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.git import history
from reviewhub.git.merges import bench_for
from reviewhub.git.mirror import Mirror
from reviewhub.jobs.kinds import JobFailed
from reviewhub.pipeline import access
from reviewhub.pipeline.collisions.merged import with_merged
from reviewhub.pipeline.collisions.pairs import KINDS, with_open
from reviewhub.pulls import footprints, work
from reviewhub.pulls.footprints import Party
from reviewhub.pulls.models import Analysis, PullRequest, Relation, Revision
from reviewhub.pulls.relating import replace_relations

_MOST_COMMITS = 250


@work.FIND_COLLISIONS.handles
def find_collisions(pull_id: int) -> None:
    pull = _load(pull_id)
    if not pull.is_open or pull.analysis == Analysis.FAILED:
        _withdraw(pull)
    elif not pull.repository.base_branches.exists():
        return  # The first sync is not over. Once it has read the tips, following them asks again.
    elif pull.is_analysed and pull.revision:  # If not, the end of its analysis asks again.
        try:
            with access.working_on(pull.repository) as mirror:
                _relate(pull, pull.revision, mirror)
        except OutOfTime:
            raise JobFailed("It took too long to read what it changes.", is_permanent=True) from None


@work.FIND_COLLISIONS.on_give_up
def record_failure(pull_id: int, reason: str) -> None:
    """What was found before may no longer be true. The next push or move of the base tries again."""
    pull = _load(pull_id)
    replace_relations(pull, KINDS, [])
    if pull.revision:
        footprints.store(pull_id, pull.revision, Footprint(tip=_known_tip(pull) or ""))


def _load(pull_id: int) -> PullRequest:
    return PullRequest.objects.select_related("repository", "revision").get(pk=pull_id)


def _withdraw(pull: PullRequest) -> None:
    """What a merged one breaks is for the open side to say, once the base branch has moved."""
    is_merged = pull.state == PullRequest.State.MERGED
    lasting = Relation.objects.of(pull).filter(kind=Relation.Kind.BREAKS).standing() if is_merged else []
    replace_relations(pull, KINDS, lasting)
    footprints.forget(pull.pk)


def _relate(pull: PullRequest, revision: Revision, mirror: Mirror) -> None:
    tip, commits = _footing(pull, revision, mirror)
    with bench_for(mirror.repo, tip, revision.head) as bench:
        scope = Scope(landing_of(bench, revision.head, settings.LIMITS), settings.LIMITS)
        footprint = footprint_of(scope)
        landed = list(
            landed_breaks(scope, footprint, mirror.repo, _earlier_bases(pull, revision, mirror, tip))
        )
        broken = (path for each in landed for path in (each.found.need.path, *files_behind(each.found.gap)))
        watched = {*(pull.paths or ()), *bench.land(revision.head).conflicts, *broken} - footprint.paths
        footprint = replace(
            footprint,
            tip=tip,
            head=revision.head,
            commits=commits,
            needs=tuple(need for need in footprint.needs if need.keys),
            watched=tuple(sorted(watched)),
        )
        relations = with_open(pull, Party(pull.pk, pull.number, footprint), bench, mirror)
    past, awaited = with_merged(pull, landed, mirror.repo, tip)
    replace_relations(pull, KINDS, [*relations, *past])
    footprints.store(pull.pk, revision, footprint, awaited)


def _earlier_bases(pull: PullRequest, revision: Revision, mirror: Mirror, tip: str) -> list[str]:
    """Its first counts too, or a rebase that mends nothing would hide what broke it."""
    first = pull.revisions.filter(base_branch=revision.base_branch).exclude(base="").order_by("pk").first()
    bases = [revision.base]
    if first and first.base != revision.base and mirror.has(first.base):
        bases.append(first.base)
    return [base for base in bases if base != tip]


def _footing(pull: PullRequest, revision: Revision, mirror: Mirror) -> tuple[str, tuple[str, ...]]:
    """The tip to merge it into, and the commits that it brings.

    All workers take the stored tip, whatever their mirrors hold, unless the head is built on a newer one.
    """
    tip = _known_tip(pull) or revision.base
    if not (mirror.has(tip) and mirror.has(revision.head)):
        mirror.fetch(() if pull.is_branch else [pull.number])
        if not (mirror.fetch_commit(tip) and mirror.fetch_commit(revision.head)):
            raise JobFailed("The source does not give its commits. They may just have been replaced.")
    commits = history.commits_between(mirror.repo, tip, revision.head)
    if revision.base in commits:
        tip = mirror.tip_of(pull.base_branch) or revision.base
        commits = history.commits_between(mirror.repo, tip, revision.head)
    return tip, tuple(commits[:_MOST_COMMITS])


def _known_tip(pull: PullRequest) -> str | None:
    return pull.repository.base_branches.filter(name=pull.base_branch).values_list("tip", flat=True).first()
