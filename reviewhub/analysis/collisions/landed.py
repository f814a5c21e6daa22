"""Imports that a pull request would break because of what has reached its base branch since it began."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from reviewhub.analysis.collisions.breaks import Break, Snapshot
from reviewhub.analysis.collisions.values import Footprint, Need
from reviewhub.analysis.python.breakage import broken_imports
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.git import history
from reviewhub.git.repo import Repo


@dataclass(frozen=True)
class LandedBreak:
    commit: str  # The one that brought the other half onto the base branch.
    found: Break
    is_removal: bool  # That commit removed it. If not, it began to import it.


def landed_breaks(
    scope: Scope, footprint: Footprint, repo: Repo, starts: Sequence[str]
) -> Iterator[LandedBreak]:
    """`scope` holds the landing. `starts` are the commits of the base that the pull request has stood on."""
    if not starts:
        return
    line, trees = _Line(scope, repo, starts), scope.shared(Trees)
    sources = {source.path: source for _, source in scope.written()}
    for need in footprint.needs:
        if gap := trees.head.gap(sources[need.path], need.statement):
            commit = line.first_where(partial(_lacks, sources[need.path], need))
            # Unless it was the project's own, a far folder has only shared a library's name.
            if commit and (
                need.keys
                or line.before(commit).resolver.is_within_reach(sources[need.path], need.statement.words[0])
            ):
                yield LandedBreak(commit, Break(need, gap), is_removal=True)
    for broken in broken_imports(scope) if footprint.losses else ():
        need = Need(broken.importer.path, broken.statement, keys=(), is_attribute=broken.is_attribute)
        if broken.was_removed and (commit := line.first_where(partial(_has, need))):
            yield LandedBreak(commit, Break(need, broken.gap), is_removal=False)


def _lacks(importer: Source, need: Need, snapshot: Snapshot) -> bool:
    return snapshot.resolver.gap(importer, need.statement) is not None


def _has(need: Need, snapshot: Snapshot) -> bool:
    return snapshot.has(need)


class _Line:
    """The base branch's own commits, up to its tip."""

    def __init__(self, scope: Scope, repo: Repo, starts: Sequence[str]) -> None:
        self._repo, self._tip, self._starts = repo, scope.change.base, starts
        self._at = cache(lambda commit: Snapshot(repo, commit, scope.limits))
        self._since = cache(lambda start: history.first_parents(repo, start, self._tip))

    def first_where(self, holds: Callable[[Snapshot], bool]) -> str | None:
        """The commit that made it true. None if it was so from the start, or is not so at the tip."""
        start = next((start for start in self._starts if not holds(self._at(start))), None)
        if start is None or not holds(self._at(self._tip)):
            return None
        commits = self._since(start)
        return (
            commits[bisect_left(commits, True, key=lambda commit: holds(self._at(commit)))]
            if commits
            else None
        )

    def before(self, commit: str) -> Snapshot:
        return self._at(f"{commit}^")
