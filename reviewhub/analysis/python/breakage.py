"""Finds the imports that a change breaks, in the files it touches and in those it does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis import paths
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.facts import Import, Timing, read_facts
from reviewhub.analysis.python.modules import module_names
from reviewhub.analysis.python.resolver import Gap, Resolver, facts_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_IMPORTER_SUFFIXES = (".py", ".sh")
_NOTHING = read_facts("")


@dataclass(frozen=True)
class BrokenImport:
    importer: Source
    statement: Import
    gap: Gap
    was_removed: bool  # The base had what it asks for.


@dataclass(frozen=True)
class _Importer:
    head: Source
    base: Source | None


def broken_imports(scope: Scope) -> Iterator[BrokenImport]:
    touched = (path for diff in scope.change.files for path in (diff.path, diff.base_path))
    if any(path.endswith(_IMPORTER_SUFFIXES) for path in touched):
        yield from _Comparison(scope).broken_imports()


class _Comparison:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._base = Resolver(scope, scope.base_tree)
        self._head = Resolver(scope, scope.head_tree)

    def broken_imports(self) -> Iterator[BrokenImport]:
        lost = self._lost_words()
        suspects = [
            (importer, statement)
            for importer in self._importers(lost)
            for statement in self._suspect_imports(importer, lost)
        ]
        self._head.preload((importer.head, statement) for importer, statement in suspects)
        for importer, statement in suspects:
            self._scope.seconds_left()
            gap = self._head.gap(importer.head, statement)
            if gap and (broken := self._blame(importer, statement, gap)):
                yield broken

    def _lost_words(self) -> set[str]:
        """An import that worked in the base and fails in the head mentions one of these."""
        base, head = self._base.tree, self._head.tree
        gone = [path for path in base.entries.keys() - head.entries.keys() if path.endswith(".py")]
        words = module_names([*gone, *base.folders - head.folders])
        for file in self._scope.files:
            self._scope.seconds_left()
            if file.base and file.base.path.endswith(".py"):
                words |= self._words_lost_from(file.base, file.head)
        return words

    def _words_lost_from(self, base: Source, head: Source | None) -> set[str]:
        is_package = base.path.endswith("__init__.py")
        after = facts_of(head) if head and head.path == base.path else _NOTHING
        if after is _NOTHING and not is_package:
            return set()  # Its importers spell out its name; `from . import x` never names a package.
        before = facts_of(base)
        lost = set(before.names - after.names)
        lost_stars = set(before.star_imports).difference(after.star_imports)
        for star in lost_stars:
            lost |= self._base.names_behind(base.path, star)
        # A dropped `import os` would match half the tree, so the module's own name stands in for those.
        common = set() if is_package else lost - before.defined
        is_vague = common or lost_stars or before.makes_names > after.makes_names
        return (lost - common) | (module_names([base.path]) if is_vague else set())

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
        worked_before = self._base.gap(importer.base or importer.head, statement) is None
        if not worked_before and (not gap.is_certain or self._was_already_broken(importer, statement, gap)):
            return None
        build = self._scope.shared(Build)
        if build.takes_over(gap) if worked_before else build.generates(gap):
            return None
        # A relative import also breaks when its own file moves, with nothing removed.
        was_removed = worked_before and self._base.gap(importer.head, statement) is None
        return BrokenImport(importer.head, statement, gap, was_removed)

    def _was_already_broken(self, importer: _Importer, statement: Import, gap: Gap) -> bool:
        """In the same file, however it was spelled there, or in a file that it has moved from."""
        if statement in _unguarded_imports(importer.base):
            return True
        earlier = [(importer.base, old) for old in _unguarded_imports(importer.base) if importer.base]
        for source, old in earlier + self._removed_imports:
            old_gap = self._base.gap(source, old) if gap.leaf in old.words else None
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
