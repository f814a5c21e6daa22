"""Finds the imports that a change breaks, in the files it touches and in those it does not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis import paths
from reviewhub.analysis.python.facts import Import, Timing
from reviewhub.analysis.python.modules import module_names
from reviewhub.analysis.python.resolver import Gap, Resolver, facts_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_IMPORTER_SUFFIXES = (".py", ".sh")
_BUILD_FILE = re.compile(
    r"(?:^|/)(?:setup\.(?:py|cfg)|(?:pyproject|Cargo)\.toml|CMakeLists\.txt|meson\.build|requirements[^.]*\.txt)\Z"
)
_USUALLY_GENERATED = re.compile(r"_*version_*|_C|_C_\w+|\w+_pb2(?:_grpc)?")
_NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".cu", ".pyx", ".rs")


@dataclass(frozen=True)
class BrokenImport:
    importer: Source
    statement: Import
    gap: Gap
    worked_before: bool  # The base had what it asks for.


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
            words |= _words_lost_from(file)
        return words

    def _importers(self, lost: set[str]) -> Iterator[_Importer]:
        for file, head in self._scope.written():
            if file.path.endswith(_IMPORTER_SUFFIXES) and not paths.is_fixture(file.path):
                yield _Importer(head, file.base)

        changed = {diff.path for diff in self._scope.change.files}
        bystanders = {
            path: self._scope.head_tree[path]
            for path in self._scope.paths_mentioning(lost, suffixes=_IMPORTER_SUFFIXES)
            if path not in changed and not paths.is_fixture(path) and not paths.is_vendored_or_generated(path)
        }
        for source in self._scope.read(bystanders).values():
            self._scope.seconds_left()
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
        if self._is_supplied_by_build(gap, worked_before):
            return None
        return BrokenImport(importer.head, statement, gap, worked_before)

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

    def _is_supplied_by_build(self, gap: Gap, worked_before: bool) -> bool:
        """Whether building or installing the project would make the missing module."""
        if gap.name and gap.path.endswith(".py") and not gap.path.endswith("__init__.py"):
            return False
        if _USUALLY_GENERATED.fullmatch(gap.leaf) and not (gap.name and worked_before):
            return True
        is_private = gap.leaf.startswith("_") and not worked_before
        if is_private and any(path.endswith(_NATIVE_SUFFIXES) for path in self._scope.head_tree):
            return True
        dotted = re.escape(f"{gap.module}.{gap.name}" if gap.name else gap.module).replace("_", "[_-]")
        if worked_before:
            # A copy of a library gave way to a requirement.
            mention = rf"""(?:^|["'])\s*{dotted}\s*(?:$|[\[<>~!;@"']|==)""" if "." not in dotted else None
        else:
            mention = (
                rf"""["']{dotted}["']|\b{re.escape(gap.leaf)}\.py\b|_add_module\(\s*{re.escape(gap.leaf)}\b"""
            )
        return bool(mention and re.search(mention, self._build_files, re.MULTILINE))

    @cached_property
    def _build_files(self) -> str:
        entries = {path: entry for path, entry in self._scope.head_tree.items() if _BUILD_FILE.search(path)}
        return "\n".join(source.text for source in self._scope.read(entries).values())


def _unguarded_imports(source: Source | None) -> list[Import]:
    if source is None or not source.path.endswith(_IMPORTER_SUFFIXES):
        return []
    return [statement for statement in facts_of(source).imports if statement.timing is not Timing.GUARDED]


def _words_lost_from(file: ChangedFile) -> set[str]:
    if not file.base or not file.base.path.endswith(".py"):
        return set()
    before = facts_of(file.base)
    is_package = file.base.path.endswith("__init__.py")
    if not file.head or file.head.path != file.base.path:
        # `from . import name` does not mention the package that is gone.
        return {name for name in before.names if not name.startswith("__")} if is_package else set()

    after = facts_of(file.head)
    lost = set(before.names - after.names)
    lost_unknown_names = before.makes_names > after.makes_names or {*before.star_imports} - {
        *after.star_imports
    }
    # A dropped `import os` would match half the tree, so the module's own name stands in for those.
    common = set() if is_package else lost - before.defined
    return (lost - common) | (module_names([file.path]) if common or lost_unknown_names else set())
