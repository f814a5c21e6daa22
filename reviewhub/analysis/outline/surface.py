"""What one side of a change offers to those who import it."""

import re
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.outline.definitions import Definition, definitions_in
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.linker import ClassRef, FunctionRef, Linker
from reviewhub.analysis.python.modules import stem_of
from reviewhub.analysis.python.resolver import Resolver
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_SETS_ALL = re.compile(r"__all__\b")


class Surface:
    def __init__(self, scope: Scope, resolver: Resolver) -> None:
        self.tree = resolver.tree
        self.linker = Linker(resolver)
        self._scope = scope
        self._definitions: dict[str, dict[str, Definition]] = {}

    def module_name(self, path: str) -> str:
        """Empty for a file that cannot be imported."""
        parts = self.tree.dotted_name(stem_of(path)).split(".")
        # A folder such as `my-plugin` can only be where the search path starts.
        start = max((index + 1 for index, part in enumerate(parts) if not part.isidentifier()), default=0)
        return "" if "." in stem_of(path).rpartition("/")[2] else ".".join(parts[start:])

    def public_name(self, path: str) -> str:
        """Empty for a module that is private, or no part of the product."""
        name = self.module_name(path)
        return name if is_product_module(path) and "._" not in f".{name}" else ""

    def public_definitions(self, source: Source) -> dict[str, Definition]:
        found = self._definitions[source.path] = definitions_in(source)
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
            source = self._scope.read({path: self.tree.entries[path]}).get(path)
            self._definitions[path] = definitions_in(source) if source else {}
        return self._definitions[path].get(name)

    def ancestors(self, path: str, name: str) -> list[ClassRef | None]:
        """The bases of a class at any remove, with None for those of other projects."""
        target = self.linker.dotted(path, name)
        return list(self.linker.lineage(target)[1:]) if isinstance(target, ClassRef) else []

    def aliases(self, path: str, name: str) -> Iterator[str]:
        """The other names under which the packages round a module offer one of its own."""
        for package in self.tree.packages_holding(stem_of(path)):
            module = self.linker.resolver.module_at(package)
            origins = module.facts.origins if module else {}
            yield from (alias for alias, origin in origins.items() if origin.endswith(f".{name}"))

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
