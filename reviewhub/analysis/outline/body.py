"""A function's body, and what the names in it stand for."""

import builtins
from collections.abc import Iterator
from importlib.util import resolve_name

from tree_sitter import Node

from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import bindings_in
from reviewhub.analysis.python.facts import Timing, imports_in
from reviewhub.analysis.python.resolver import module_of
from reviewhub.analysis.python.syntax import DEFINITIONS, IMPORTS
from reviewhub.analysis.source import Source


class Body:
    def __init__(self, function: Node, source: Source, head: Surface) -> None:
        self.function, self.path, self.linker = function, source.path, head.linker
        self.module, self.module_name = module_of(source), head.module_name(source.path)
        self._nodes = list(_own_nodes(function))
        self.local_imports = {
            name: "." * each.level + ".".join(each.words) if each.name or name != each.words[0] else name
            for statement in self.find(*IMPORTS)
            for each, name in imports_in(statement, Timing.SOMETIMES)
        }
        assigned = bindings_in(nodes.field(function, "body") or function, reads_classes=False)
        self._variables = {*assigned, *(parameter.name for parameter in nodes.parameters_of(function))}

    def find(self, *kinds: str) -> list[Node]:
        """In the order of the text, without those of nested definitions."""
        return [node for node in self._nodes if node.type in kinds]

    def origin(self, name: str) -> str | None:
        """The dotted name by which a test can import what `name` stands for. Empty for a built-in."""
        facts = self.module.facts
        if name in self.local_imports:
            return self._absolute(self.local_imports[name])
        if name in self._variables:
            return None
        if name in facts.imported and self.module.bindings.get(name):
            return self._absolute(facts.origins.get(name, name))
        if name in facts.names:
            return f"{self.module_name}.{name}"
        return "" if hasattr(builtins, name) else None

    def _absolute(self, name: str) -> str | None:
        is_package = self.path.endswith("/__init__.py")
        try:
            return resolve_name(name, self.module_name if is_package else self.module_name.rpartition(".")[0])
        except ImportError:  # It climbs out of the top package.
            return None


def _own_nodes(function: Node) -> Iterator[Node]:
    pending = nodes.body_of(function)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in DEFINITIONS and node.type != "lambda":
            pending += node.named_children[::-1]
