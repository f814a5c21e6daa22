"""Names the merged pull requests that an open one would break imports with."""

from collections import defaultdict
from collections.abc import Sequence

from reviewhub.analysis.collisions import wording
from reviewhub.analysis.collisions.landed import LandedBreak
from reviewhub.git import history
from reviewhub.git.repo import Repo
from reviewhub.pipeline.collisions.pairs import relation
from reviewhub.pulls.models import PullRequest, Relation

_LONGEST_REBASE = 100  # GitHub's limit on the commits of "rebase and merge".


def with_merged(
    pull: PullRequest, landed: Sequence[LandedBreak], repo: Repo, tip: str
) -> tuple[list[Relation], set[str]]:
    """The relations, and the commits that no known pull request has brought."""
    bringers = {commit: _bringer(pull, repo, commit, tip) for commit in {each.commit for each in landed}}
    breaks = defaultdict(list)
    for each in landed:
        if other := bringers[each.commit]:
            breaks[(other, pull) if each.is_removal else (pull, other)].append(each.found)
    relations = [
        relation(
            Relation.Kind.BREAKS,
            remover.pk,
            importer.pk,
            wording.of_breaks(remover.number, importer.number, found),
        )
        for (remover, importer), found in breaks.items()
    ]
    return relations, {commit for commit, other in bringers.items() if other is None}


def _bringer(pull: PullRequest, repo: Repo, commit: str, tip: str) -> PullRequest | None:
    line = [commit, *history.first_parents(repo, commit, tip)[:_LONGEST_REBASE]]
    merged = pull.repository.pulls.filter(state=PullRequest.State.MERGED, merge_commit__in=line)
    # Of a stack that landed at once, the top holds all of it.
    nearest = min(merged, key=lambda other: (line.index(other.merge_commit), -other.number), default=None)
    if nearest is None or nearest.merge_commit == commit:
        return nearest
    return nearest if _was_rebased_from(nearest, repo, commit) else None


def _was_rebased_from(pull: PullRequest, repo: Repo, commit: str) -> bool:
    """A rebase lands several commits, and only the last is known as the merge."""
    base = pull.revision.base if pull.revision else ""
    if not (repo.resolve(pull.head) and repo.resolve(base or commit)):
        return False
    landed = history.log(repo, commit, merges=True, limit=1)[0]
    own = history.log(repo, pull.head, f"^{base or commit}", limit=_LONGEST_REBASE)
    return any((each.subject, each.written_at) == (landed.subject, landed.written_at) for each in own)
