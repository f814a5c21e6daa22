"""Decides whether an import would work in one tree."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from posixpath import dirname, join

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.bindings import Bindings, bindings_in
from reviewhub.analysis.python.facts import Import, ModuleFacts, Timing, read_facts
from reviewhub.analysis.python.modules import ModuleTree
from reviewhub.analysis.python.shell import embedded_imports
from reviewhub.analysis.python.syntax import parse
from reviewhub.analysis.recent import Recent
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.git.tree import Entry


@dataclass(frozen=True)
class Module:
    facts: ModuleFacts
    bindings: Bindings


# By blob id, shared by all changes. An entry weighs its names and imports, at some 200 bytes each.
_recent_modules: Recent[Module] = Recent(capacity=30_000)  # About 500 modules, or 12 MB.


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
    return module_of(source).facts


def module_of(source: Source) -> Module:
    if (module := _recent_modules.get(source.blob_id)) is None:
        facts, root = read_facts(source.text), parse(source.text)
        module = Module(facts, {} if root.has_error else bindings_in(root))
        weight = len(facts.imports) + len(facts.defined) + source.text.count("\n") // 10
        _recent_modules.put(source.blob_id, module, weight)
    return module


class Resolver:
    """Reads only the modules that the imports it is asked about lead to."""

    def __init__(self, scope: Scope, entries: Mapping[str, Entry]) -> None:
        self.tree = ModuleTree(entries)
        self._scope = scope
        self._modules: dict[str, Module | None] = {}  # None for a file too large to read.
        self._at_hand = {
            side.blob_id: side for file in scope.files for side in (file.base, file.head) if side
        }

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
            if statement.level or root in self.tree.roots_holding(parts[0], inside_packages=False):
                gaps.append(gap)
        top = statement.words[0]
        return max(gaps, key=lambda gap: gap.is_certain, default=Gap(top, None, top, is_certain=False))

    def gap_in(self, parts: tuple[str, ...]) -> Gap | None:
        """The same for a dotted path, which may lead through modules to a name in the last of them."""
        gaps = []
        for root in self.tree.roots_holding(parts[0], inside_packages=False):
            rest = self.tree.locate(root, parts).rest
            module = parts[: len(parts) - len(rest)]
            statement = Import(module, 0, rest[0] if rest else None, 0, Timing.ON_LOAD)
            if not (gap := self._gap_under(root, module, statement, importer="")):
                return None
            gaps.append(gap)
        unknown = Gap(parts[0], None, parts[0], is_certain=False)
        return max(gaps, key=lambda gap: gap.is_certain, default=unknown)

    def is_within_reach(self, importer: Source, top: str) -> bool:
        """Whether `import top` is meant for the project, not for a library with a far folder's name."""
        edits_search_path = importer.language is Language.PYTHON and facts_of(importer).edits_search_path
        return edits_search_path or any(
            self.tree.is_project_root(root) or importer.path.startswith(f"{root}/")
            for root in self.tree.roots_holding(top, inside_packages=True)
        )

    def has_module(self, parts: tuple[str, ...]) -> bool:
        """Whether a file or folder of the project, however deep, goes by this dotted name."""
        roots = self.tree.roots_holding(parts[0], inside_packages=True)
        return any(not self.tree.locate(root, parts).rest for root in roots)

    def sure_stem(self, importer: str, statement: Import) -> str | None:
        """The module that a statement names, if only one file or folder of the project can be meant."""
        location = self.tree.locate(*start) if (start := self.sure_start(importer, statement)) else None
        return None if location is None or location.rest or location.is_opaque else location.stem

    def sure_start(self, importer: str, statement: Import) -> tuple[str, tuple[str, ...]] | None:
        """The one folder that it can start from, and the parts to follow, whether or not they are there."""
        candidates = self._candidates(importer, statement)
        if not statement.level and candidates:
            if statement.module[0] in sys.stdlib_module_names:
                return None
            candidates = [
                (root, statement.module) for root in self._sure_roots(importer, statement.module[0])
            ]
        return candidates[0] if len(candidates) == 1 else None

    def stems_behind(self, stem: str) -> set[str]:
        """The modules whose names reach this one through star imports."""
        pending, seen = [stem], {stem}
        while pending:
            if (file := self.tree.file_of(pending.pop())) and (facts := self._facts_at(file)):
                found = {each for star in facts.star_imports if (each := self.sure_stem(file, star))} - seen
                pending += found
                seen |= found
        return seen - {stem}

    def module_at(self, path: str) -> Module | None:
        if path not in self._modules:
            self._load([path])
        return self._modules[path]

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
            own = self.tree.file_of(join(dirname(importer), statement.module[0]))
            if own and own != importer and dirname(importer) not in roots:
                roots = [*roots, dirname(importer)]  # It may be run as a script, even inside a package.
            return [(root, statement.module) for root in roots]
        folders = importer.split("/")[: -statement.level]
        return [("/".join(folders), statement.module)] if folders else []

    def _sure_roots(self, importer: str, top: str) -> list[str]:
        roots = self.tree.roots_holding(top, inside_packages=False)
        facts = self._facts_at(importer)
        if facts is None or (facts.edits_search_path and len(roots) > 1):
            return []
        if dirname(importer) in roots and self.tree.file_of(join(dirname(importer), top)):
            return [dirname(importer)]  # A script's own folder comes first.
        return [
            root
            for root in roots
            if self.tree.is_project_root(root) or importer.startswith(f"{join(root, top)}/")
        ]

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
        if self.offers(location.stem, statement.name, importer):
            return None
        return Gap(module, statement.name, file or location.stem, is_certain)

    def offers(self, stem: str, name: str, importer: str) -> bool:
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
        module = self.module_at(path)
        return module.facts if module else None

    def _load(self, paths: Iterable[str]) -> None:
        unread = {}
        for path in set(paths).difference(self._modules):
            entry = self.tree.entries[path]
            source = self._at_hand.get(entry.object_id)
            self._modules[path] = module_of(source) if source else _recent_modules.get(entry.object_id)
            if self._modules[path] is None:
                unread[path] = entry
        for path, source in self._scope.read(unread).items():
            self._scope.seconds_left()
            self._modules[path] = module_of(source)
