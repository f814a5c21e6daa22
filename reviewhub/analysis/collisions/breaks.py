"""Imports that work with either of two changes, and fail with both."""

from collections.abc import Iterable
from dataclasses import dataclass

from reviewhub.analysis.change import Change
from reviewhub.analysis.collisions.imports import asks_for
from reviewhub.analysis.collisions.values import Footprint, Need
from reviewhub.analysis.python.resolver import Gap
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


@dataclass(frozen=True)
class Break:
    need: Need
    gap: Gap
    is_sure: bool = True  # If not, only the merged tree can tell.


def breaks_between(remover: Footprint, importer: Footprint) -> list[Break]:
    """One is sure when neither touches the other's end of the import, so that no merge can mend it."""
    if not (remover.losses and importer.needs):
        return []
    gaps = {loss.key: loss.gap for loss in remover.losses}
    removers_paths, importers_paths = remover.paths, importer.paths
    renamed = {touch.path: touch.renamed_to for touch in remover.touches if touch.renamed_to}
    breaks = []
    for need in importer.needs:
        if key := next((key for key in (*need.keys, *need.far_keys) if key in gaps), None):
            gap = gaps[key]
            is_mendable = need.path in removers_paths or not importers_paths.isdisjoint(files_behind(gap))
            moved = Need(renamed.get(need.path, need.path), need.statement, (), (), need.is_attribute)
            breaks.append(Break(moved, gap, is_sure=key in need.keys and not is_mendable))
    return breaks


def files_behind(gap: Gap) -> tuple[str, ...]:
    """Those whose change could close it."""
    if gap.path.endswith(".py"):
        return gap.path, f"{gap.path.removesuffix('__init__.py')}{gap.leaf}.py"
    folder = gap.path.rpartition("/")[0]
    return f"{gap.path}.py", f"{gap.path}/__init__.py", f"{folder}/__init__.py".lstrip("/")


class Snapshot:
    """The Python modules of one commit or tree."""

    def __init__(self, repo: Repo, commit: str, limits: Limits) -> None:
        self._scope = Scope(Change(repo, commit, commit, files=()), limits)
        self._sources: dict[str, Source | None] = {}
        self.resolver = self._scope.shared(Trees).head

    def source(self, path: str) -> Source | None:
        if path not in self._sources:
            self._sources[path] = self._scope.read_one(path, self.resolver.tree.entries)
        return self._sources[path]

    def has(self, need: Need) -> bool:
        source = self.source(need.path)
        return source is not None and asks_for(source, need.statement)

    def confirmed(self, breaks: Iterable[Break]) -> list[Break]:
        return [
            each
            for each in breaks
            if (source := self.source(each.need.path))
            and self.has(each.need)
            and self.resolver.gap(source, each.need.statement)
        ]
