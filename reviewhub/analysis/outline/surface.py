"""What one side of a change offers to those who import it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename

from reviewhub.analysis import paths
from reviewhub.analysis.outline.definitions import Definition, definitions_in
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.linker import ClassRef, FunctionRef, Lineage, Linker
from reviewhub.analysis.python.modules import stem_of
from reviewhub.analysis.python.resolver import Resolver, facts_of, module_of
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_SETS_ALL = re.compile(r"__all__\b")
_ROOT_MARKS = ("manage.py", "requirements.txt")


class Surface:
    def __init__(self, scope: Scope, resolver: Resolver, texts: list[str]) -> None:
        self.tree = resolver.tree
        self.linker = Linker(resolver)
        self._texts = texts
        self._scope = scope
        # The shared cache cannot hold both sides of a long file.
        self._parse = lru_cache(maxsize=1)(parse)
        self._definitions: dict[str, dict[str, Definition]] = {}

    def module_name(self, path: str) -> str:
        """Empty for a file that cannot be imported."""
        stem = stem_of(path)
        names = [self.tree.dotted_name(stem)]
        names += (
            stem[len(root) + 1 :].replace("/", ".")
            for root in paths.folders_above(stem)
            if self._is_root(root)
        )
        name = min(names, key=len)
        return name if basename(stem).isidentifier() else ""

    def public_name(self, path: str) -> str:
        """Empty for a module that is private, or no part of the product."""
        name = self.module_name(path)
        return name if is_product_module(path) and "._" not in f".{name}" else ""

    def is_script(self, source: Source) -> bool:
        """A test or a program that lies beside a project's packages."""
        if "." in self.module_name(source.path) or self.tree.packages_holding(stem_of(source.path)):
            return False
        has_packages = any(
            path.endswith("/__init__.py") and paths.is_product(path) for path in self.tree.entries
        )
        return (source.is_a_program and has_packages) or facts_of(source).holds_tests

    def public_definitions(self, source: Source) -> dict[str, Definition]:
        found = {} if self.is_script(source) else self._read(source)
        names = {name for name, each in found.items() if not each.owner}
        public = names & _offered(source, names) if self.public_name(source.path) else set()
        public |= {name for name in names - public if self._package_offering(source.path, name)}
        return {name: each for name, each in found.items() if name.partition(".")[0] in public}

    def home_of(self, definition: Definition) -> str:
        """The module from which to import it: its own, or the package that stands for a private one."""
        path = definition.source.path
        package = not self.public_name(path) and self._package_offering(
            path, definition.name.partition(".")[0]
        )
        return self.module_name(package or path)

    def definition_at(self, path: str, name: str) -> Definition | None:
        if path not in self._definitions:
            source = self._scope.read_one(path, self.tree.entries)
            self._definitions[path] = self._read(source) if source else {}
        return self._definitions[path].get(name)

    def lineage(self, path: str, name: str) -> Lineage:
        """A class and its bases at any remove. Empty for any other name."""
        target = self.linker.dotted(path, name)
        return self.linker.lineage(target) if isinstance(target, ClassRef) else ()

    def ancestry(self, definition: Definition) -> list[Definition | None]:
        """It and then its bases, with None for those of another project."""
        bases = self.lineage(definition.source.path, definition.name)[1:]
        return [definition, *(self.definition_at(each.path, each.name) if each else None for each in bases)]

    def handed_on(self, package: Source, other_side: Source) -> Iterator[tuple[str, int, Definition]]:
        """Each name, with its line, that a package imports from the project and its other version lacks."""
        others = facts_of(other_side)
        if others.makes_names or others.star_imports or not self.public_name(package.path):
            return
        module = module_of(package)
        lost = set(module.facts.imported - others.names)
        for name in sorted(lost & _offered(package, lost)):
            target = self.linker.dotted(package.path, name)
            if isinstance(target, FunctionRef | ClassRef):
                own_name = target.name if isinstance(target, ClassRef) else target.function.name
                # What comes from outside the package is for its own use.
                is_own = target.path.startswith(package.path.removesuffix("__init__.py"))
                if is_own and (definition := self.definition_at(target.path, own_name)):
                    yield name, getattr(module.bindings[name], "line", 1), definition

    def aliases(self, path: str, name: str) -> Iterator[str]:
        """The other names under which the packages round a module offer one of its own."""
        for package in self.tree.packages_holding(stem_of(path)):
            module = self.linker.resolver.module_at(package)
            origins = module.facts.origins if module else {}
            yield from (alias for alias, origin in origins.items() if origin.endswith(f".{name}"))

    def _read(self, source: Source) -> dict[str, Definition]:
        self._texts.append(source.text)
        found = self._definitions[source.path] = definitions_in(source, self._parse)
        return found

    def _is_root(self, folder: str) -> bool:
        """Whether imports must start there, although it holds no `pyproject.toml`."""
        is_marked = any(f"{folder}/{name}" in self.tree.entries for name in _ROOT_MARKS)
        return not basename(folder).isidentifier() or (is_marked and not self.tree.packages_holding(folder))

    def _package_offering(self, path: str, name: str) -> str:
        packages = () if name.startswith("_") else self.tree.packages_holding(stem_of(path))
        for package in packages:
            target = (
                self.linker.dotted(package, name) if package != path and self.public_name(package) else None
            )
            if isinstance(target, FunctionRef | ClassRef) and target.path == path:
                return package
        return ""


def is_product_module(path: str) -> bool:
    return path.endswith(".py") and paths.is_product(path) and not paths.is_vendored_or_generated(path)


def _offered(source: Source, names: set[str]) -> set[str]:
    """Those of `__all__`, unless there is none or it is computed."""
    top = nodes.children(parse(source.text)) if "__all__" in source.text else []
    statements = [each for each in top if each.type != "function_definition" and "__all__" in text_of(each)]
    listed = {nodes.string_text(name) for each in statements for name in nodes.inside(each, "string")}
    own = [each for each in statements if _SETS_ALL.match(text_of(each))]
    if own and all(nodes.names_in(each) <= {"__all__", "list", "tuple", "str"} for each in own):
        return listed
    return {name for name in names if not name.startswith("_")}
