"""Syntax trees from tree-sitter, which reads newer syntax and carries on past errors."""

from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from reviewhub.analysis.recent import Recent
from reviewhub.analysis.source import Source

_PYTHON = Language(tree_sitter_python.language())
DEFINITIONS = frozenset({"function_definition", "class_definition"})
IMPORTS = frozenset({"import_statement", "import_from_statement"})
# Several rules want the same files. A tree takes some fifty times the memory of its text.
_recent_trees: Recent[Node] = Recent(capacity=500_000)


def parse(text: str) -> Node:
    if (root := _recent_trees.get(text)) is None:
        root = Parser(_PYTHON).parse(text.encode()).root_node
        _recent_trees.put(text, root, weight=len(text) + 100)
    return root


def forget_trees() -> None:
    """For a process that lives long: trees that outlast their change leave its heap full of holes."""
    _recent_trees.clear()


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def descendants(node: Node) -> Iterator[Node]:
    """`node` and everything in it. Uses no recursion, because the code decides how deep it nests."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += node.named_children


class Surroundings:
    """Says what surrounds a position in a file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.root = parse(source.text)

    def at(self, line: int, column: int = 0) -> list[Node]:
        """The nodes that hold a character, outermost first."""
        offset = len(self._source.line(line)[:column].encode())
        innermost = self.root.descendant_for_point_range((line - 1, offset), (line - 1, offset + 1))
        nodes = [self.root]
        while innermost and (child := nodes[-1].child_with_descendant(innermost)):
            nodes.append(child)
            if child == innermost:
                break
        return nodes


def qualified_name(nodes: list[Node]) -> str:
    """`Class.method` for what `Surroundings.at` gives; empty at the top of a module."""
    return ".".join(text_of(node.child_by_field_name("name")) for node in nodes if node.type in DEFINITIONS)
