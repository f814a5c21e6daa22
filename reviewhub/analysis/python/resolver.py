"""Decides whether an import would work in one tree."""

import sys
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from posixpath import join

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.facts import Import, ModuleFacts, read_facts
from reviewhub.analysis.python.modules import ModuleTree
from reviewhub.analysis.python.shell import embedded_imports
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.git.tree import Entry

_CACHED_MODULES = 4_000
_recent_facts: OrderedDict[str, ModuleFacts] = OrderedDict()  # By blob id, shared by all changes.


@dataclass(frozen=True)
class Gap:
    """What an import asks for and the tree lacks."""

    module: str  # Dotted.
    name: str | None  # None when the module itself is missing.
    path: str  # The file that lacks the name, or where the module would be, without a suffix.
    is_certain: bool  # If not, something installed may well supply it.

    @property
    def leaf(self) -> str:
        return self.name or self.module.rpartition(".")[2]


def facts_of(source: Source) -> ModuleFacts:
    if source.language is Language.SHELL:
        return read_facts(embedded_imports(source.lines))
    facts = _recent_facts.pop(source.blob_id, None) or read_facts(source.text)
    _recent_facts[source.blob_id] = facts
    if len(_recent_facts) > _CACHED_MODULES:
        _recent_facts.popitem(last=False)
    return facts


class Resolver:
    """Reads only the modules that the imports it is asked about lead to."""

    def __init__(self, scope: Scope, entries: Mapping[str, Entry]) -> None:
        self.tree = ModuleTree(entries)
        self._scope = scope
        self._facts: dict[str, ModuleFacts | None] = {}  # None for a file too large to read.

    def preload(self, imports: Iterable[tuple[Source, Import]]) -> None:
        """Reads in one go the modules that `gap` would read one by one."""
        locations = (
            self.tree.locate(root, parts)
            for importer, statement in imports
            for root, parts in self._candidates(importer.path, statement)
        )
        self._load(filter(None, (self.tree.file_of(location.stem) for location in locations)))

    def gap(self, importer: Source, statement: Import) -> Gap | None:
        """None when the import works, or might."""
        if not statement.level and statement.module[0] in sys.stdlib_module_names:
            return None
        edits_search_path = facts_of(importer).edits_search_path
        gaps = []
        for root, parts in self._candidates(importer.path, statement, anywhere=edits_search_path):
            if not (gap := self._gap_under(root, parts, statement, importer.path)):
                return None
            gaps.append(gap)
        top = statement.words[0]
        return max(gaps, key=lambda gap: gap.is_certain, default=Gap(top, None, top, is_certain=False))

    def names_behind(self, importer: str, star: Import) -> set[str]:
        """The names that the module of a star import shows in its own text."""
        stems = (self.tree.locate(*candidate).stem for candidate in self._candidates(importer, star))
        modules = (self._facts_at(file) for stem in stems if (file := self.tree.file_of(stem)))
        return {name for facts in modules if facts for name in facts.names if not name.startswith("__")}

    def _candidates(
        self, importer: str, statement: Import, *, anywhere: bool = False
    ) -> list[tuple[str, tuple[str, ...]]]:
        """The folders that the import may start from, each with the parts to follow from there."""
        if not statement.level:
            roots = self.tree.roots_holding(statement.module[0], inside_packages=anywhere)
            return [(root, statement.module) for root in roots]
        folders = importer.split("/")[: -statement.level]
        return [("/".join(folders), statement.module)] if folders else []

    def _gap_under(self, root: str, parts: tuple[str, ...], statement: Import, importer: str) -> Gap | None:
        location = self.tree.locate(root, parts)
        if location.is_opaque:
            return None
        file = self.tree.file_of(location.stem)
        packages = self.tree.packages_holding(location.stem)
        # A folder with no `__init__.py` may share its name with an installed package.
        is_certain = bool(statement.level or (self.tree.is_project_root(root) and (packages or file)))

        if location.rest:
            owners = (self._facts_at(path) for path in {*packages, file} if path)
            if any(facts is None or facts.makes_modules for facts in owners):
                return None
            stem = join(location.stem, location.rest[0])
            return Gap(self.tree.dotted_name(stem), None, stem, is_certain)

        module = self.tree.dotted_name(location.stem)
        if statement.name is None or statement.name == "*":
            is_bare_folder = not file and len(parts) == 1 and not statement.level
            return Gap(module, None, location.stem, is_certain=False) if is_bare_folder else None
        if self._offers(location.stem, statement.name, importer):
            return None
        return Gap(module, statement.name, file or location.stem, is_certain)

    def _offers(self, stem: str, name: str, importer: str) -> bool:
        """Whether `from <stem> import name` might work, following star imports."""
        if not self.tree.locate(stem, (name,)).rest:
            return True
        pending, seen = [stem], {stem}
        while pending:
            if not (file := self.tree.file_of(pending.pop())):
                continue
            facts = self._facts_at(file)
            # In `__init__.py`, `from . import name` must not count as its own source.
            if (
                facts is None
                or facts.makes_names
                or name in (facts.defined if file == importer else facts.names)
            ):
                return True
            for star in facts.star_imports:
                targets = [self.tree.locate(*candidate) for candidate in self._candidates(file, star)]
                if not targets or any(target.is_opaque or target.rest for target in targets):
                    return True
                pending += {target.stem for target in targets} - seen
                seen.update(pending)
        return False

    def _facts_at(self, path: str) -> ModuleFacts | None:
        self._load([path])
        return self._facts[path]

    def _load(self, paths: Iterable[str]) -> None:
        unread = {}
        for path in set(paths).difference(self._facts):
            entry = self.tree.entries[path]
            self._facts[path] = _recent_facts.get(entry.object_id)
            if self._facts[path] is None:
                unread[path] = entry
        for path, source in self._scope.read(unread).items():
            self._scope.seconds_left()
            self._facts[path] = facts_of(source)
