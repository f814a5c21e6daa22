"""Finds the imports that a change breaks, in the files it touches and in those it does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis import paths
from reviewhub.analysis.python.attributes import uses_through_modules
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.facts import Import, Timing
from reviewhub.analysis.python.resolver import Gap, facts_of
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_IMPORTER_SUFFIXES = (".py", ".sh")


@dataclass(frozen=True)
class BrokenImport:
    importer: Source
    statement: Import
    gap: Gap
    was_removed: bool  # The base had what it asks for.
    is_attribute: bool = False  # Written as `module.name`.


@dataclass(frozen=True)
class _Importer:
    head: Source
    base: Source | None


def broken_imports(scope: Scope) -> Iterator[BrokenImport]:
    if any(path.endswith(_IMPORTER_SUFFIXES) for path in scope.change.touched_paths()):
        yield from _Comparison(scope).broken_imports()


class _Comparison:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._trees = scope.shared(Trees)

    def broken_imports(self) -> Iterator[BrokenImport]:
        lost = self._trees.lost_words
        importers = list(self._importers(lost))
        suspects = [
            (importer, statement)
            for importer in importers
            for statement in self._suspect_imports(importer, lost)
        ]
        self._trees.head.preload((importer.head, statement) for importer, statement in suspects)
        for importer, statement in suspects:
            self._scope.seconds_left()
            gap = self._trees.head.gap(importer.head, statement)
            if gap and (broken := self._blame(importer, statement, gap)):
                yield broken

        for importer in importers:
            yield from self._broken_uses(importer.head, lost)

    def _broken_uses(self, source: Source, lost: set[str]) -> Iterator[BrokenImport]:
        for use in uses_through_modules(source, lost):
            self._scope.seconds_left()
            gap = self._trees.head.gap(source, use)
            if gap and gap.name and gap.is_certain and self._trees.base.gap(source, use) is None:
                yield BrokenImport(source, use, gap, was_removed=True, is_attribute=True)

    def _importers(self, lost: set[str]) -> Iterator[_Importer]:
        for file, head in self._scope.written():
            if file.path.endswith(_IMPORTER_SUFFIXES) and not paths.is_fixture(file.path):
                yield _Importer(head, file.base)

        for source in self._scope.bystanders(lost, suffixes=_IMPORTER_SUFFIXES):
            yield _Importer(source, source)

    def _suspect_imports(self, importer: _Importer, lost: set[str]) -> list[Import]:
        stayed = importer.base and importer.base.path == importer.head.path
        old = set(_unguarded_imports(importer.base)) if stayed else set()
        return [
            statement
            for statement in _unguarded_imports(importer.head)
            if statement not in old or not lost.isdisjoint(statement.words)
        ]

    def _blame(self, importer: _Importer, statement: Import, gap: Gap) -> BrokenImport | None:
        """None unless the change is what broke the import."""
        worked_before = self._trees.base.gap(importer.base or importer.head, statement) is None
        if not worked_before and (not gap.is_certain or self._was_already_broken(importer, statement, gap)):
            return None
        if not (gap.is_certain or self._meant_the_project(importer.head, statement)):
            return None
        if self._scope.shared(Build).supplies(gap, statement, was_committed=worked_before):
            return None
        # A relative import also breaks when its own file moves, with nothing removed.
        was_removed = worked_before and self._trees.base.gap(importer.head, statement) is None
        return BrokenImport(importer.head, statement, gap, was_removed)

    def _meant_the_project(self, importer: Source, statement: Import) -> bool:
        """Sharing the first part of a name with one of its folders is not enough."""
        base = self._trees.base
        return base.is_within_reach(importer, statement.words[0]) and (
            bool(statement.level) or base.has_module(statement.module)
        )

    def _was_already_broken(self, importer: _Importer, statement: Import, gap: Gap) -> bool:
        """In the same file, however it was spelled there, or in a file that it has moved from."""
        if statement in _unguarded_imports(importer.base):
            return True
        earlier = [(importer.base, old) for old in _unguarded_imports(importer.base) if importer.base]
        for source, old in earlier + self._removed_imports:
            old_gap = self._trees.base.gap(source, old) if gap.leaf in old.words else None
            if old_gap and old_gap.is_certain and old_gap.leaf == gap.leaf:
                return True
        return False

    @cached_property
    def _removed_imports(self) -> list[tuple[Source, Import]]:
        return [
            (file.base, statement)
            for file in self._scope.files
            if file.base and file.base.path.endswith(".py")
            for statement in set(_unguarded_imports(file.base)).difference(_unguarded_imports(file.head))
        ]


def _unguarded_imports(source: Source | None) -> list[Import]:
    if source is None or not source.path.endswith(_IMPORTER_SUFFIXES):
        return []
    return [statement for statement in facts_of(source).imports if statement.timing is not Timing.GUARDED]
