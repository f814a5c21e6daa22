"""The functions, classes and methods that a module defines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.outline.values import SymbolKind
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.facts import COMPOUND
from reviewhub.analysis.python.syntax import DEFINITIONS, text_of
from reviewhub.analysis.source import Source

_NOT_ON_IMPORT = re.compile(r"""(?:\w+\.)?TYPE_CHECKING|__name__ == ["']__main__["']""")
_SPECIAL = re.compile(r"__\w+__")
_LONGEST_NAME = 200


@dataclass(frozen=True, eq=False)
class Definition:
    """It holds places and no nodes, because the trees of a large change would not fit in memory."""

    source: Source
    name: str  # A member's starts with its class.
    kind: SymbolKind
    starts: tuple[int, ...]  # In bytes. Overloads and a property's setter make several.
    parse: Callable[[str], Node]

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def versions(self) -> list[Node]:
        root = self.parse(self.source.text)
        found = (root.named_descendant_for_byte_range(start, start + 1) for start in self.starts)
        return [node for node in found if node]

    @property
    def node(self) -> Node:
        """The one that a caller reaches."""
        return next(filter(_is_the_main_one, self.versions), self.versions[0])

    @cached_property
    def line(self) -> int:
        return self.node.start_point.row + 1

    @property
    def code(self) -> list[Node]:
        """What counts as its own. A class has its special methods, and none of its other members."""
        found: list[Node] = []
        for node in self.versions:
            if node.parent and node.parent.type == "decorated_definition":
                found += nodes.children(node.parent)[:-1]
            found += (part for part in nodes.children(node) if part.type not in {"identifier", "block"})
            found += (each for each in nodes.body_of(node) if self._owns(each))
        return found

    def special_method(self, name: str) -> Node | None:
        found = [each for each in defined_in(self.node) if nodes.name_of(each) == name]
        return next(filter(_is_the_main_one, found), None)

    def _owns(self, statement: Node) -> bool:
        inner = nodes.field(statement, "definition") or statement
        is_member = self.kind is SymbolKind.CLASS and inner.type in DEFINITIONS
        return not is_member or bool(_SPECIAL.fullmatch(nodes.name_of(inner)))


def definitions_in(source: Source, parse: Callable[[str], Node]) -> dict[str, Definition]:
    """By name, each class before its members. Private members and local definitions are left out."""
    starts = defaultdict(list)
    kinds: dict[str, SymbolKind] = {}
    pending = [("", parse(source.text))]
    for prefix, parent in pending:
        for node in defined_in(parent):
            name = prefix + nodes.name_of(node)
            if (prefix and nodes.name_of(node).startswith("_")) or len(name) > _LONGEST_NAME:
                continue
            starts[name].append(node.start_byte)
            if node.type == "class_definition":
                kinds.setdefault(name, SymbolKind.CLASS)
                pending.append((f"{name}.", node))
            else:
                kinds.setdefault(name, SymbolKind.METHOD if prefix else SymbolKind.FUNCTION)
    return {name: Definition(source, name, kind, tuple(starts[name]), parse) for name, kind in kinds.items()}


def defined_in(parent: Node) -> Iterator[Node]:
    """What a module or a class defines when it is loaded, under a condition or not."""
    pending = nodes.children(nodes.field(parent, "body") or parent)[::-1]
    while pending:
        node = pending.pop()
        if node.type in DEFINITIONS:
            yield node
        elif node.type == "if_statement" and _NOT_ON_IMPORT.fullmatch(text_of(nodes.condition_of(node))):
            pending += node.children_by_field_name("alternative")
        elif node.type in COMPOUND:
            pending += node.named_children[::-1]


def marks_of(node: Node) -> set[str]:
    """The last word of each decorator: `setter` for `@size.setter`."""
    return {decorator.rpartition(".")[2] for decorator in nodes.decorators_of(node)}


def is_async(function: Node) -> bool:
    return text_of(function.child(0)) == "async"


def is_abstract(node: Node) -> bool:
    """A protocol, or a method that only stands for what subclasses will do."""
    if node.type == "class_definition":
        return any(re.match(r"(?:\w+\.)?Protocol\b", base) for base in nodes.bases_of(node))
    owners = nodes.definitions_around(node)[:-1]
    is_stub = all(
        text_of(each).startswith("raise NotImplementedError") for each in nodes.body_of(node) or [node]
    )
    return (
        (is_stub and bool(owners)) or "abstractmethod" in marks_of(node) or any(map(is_abstract, owners[-1:]))
    )


def _is_the_main_one(node: Node) -> bool:
    return marks_of(node).isdisjoint({"overload", "setter", "deleter"})
