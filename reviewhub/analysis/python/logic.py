"""Tells the Python that does something from the Python that only declares data."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.source import Source

_CONTROL = frozenset(
    {
        *("if_statement", "elif_clause", "for_statement", "while_statement", "except_clause", "case_clause"),
        *("conditional_expression", "for_in_clause", "if_clause"),
    }
)
_ACTIONS = frozenset({"expression_statement", "return_statement", "raise_statement", "assert_statement"})
_NAMES = frozenset({"identifier", "attribute"})
_LOGS = re.compile(r"(?:\w+\.)*_?(?:log|logger|logging|warnings)\.\w+\(|print\(", re.IGNORECASE)
_RECEIVER = re.compile(r"\b(?:self|cls)\._?")


def steps_in(source: Source) -> Counter[str]:
    """Branches and loops, and statements that do more than to log or pass a value on.

    Each goes by its first line, without `self`, so it stays the same when a method becomes a function.
    """
    steps = Counter[str]()
    pending = [node for node in _outer_statements(source) if not _declares(node)]
    while pending:
        node = pending.pop()
        if node.type in _CONTROL or (node.type in _ACTIONS and not _is_plumbing(node)):
            steps[_RECEIVER.sub("", text_of(node).partition("\n")[0])] += 1
        pending += node.named_children
    return steps


def data_lines(source: Source) -> set[int]:
    """The lines of tables: values of several lines that are built outside any function."""
    return {
        row + 1
        for node in _outer_statements(source)
        if _declares(node)
        for row in range(node.start_point.row + 1, node.end_point.row + 1)
    }


def _outer_statements(source: Source) -> Iterator[Node]:
    """Those of the module and of its classes."""
    pending = nodes.children(parse(source.text))
    while pending:
        node = pending.pop()
        definition = nodes.field(node, "definition") or node
        if definition.type == "class_definition":
            pending += nodes.children(nodes.field(definition, "body"))
        else:
            yield node


def _declares(statement: Node) -> bool:
    return statement.type == "expression_statement"


def _is_plumbing(statement: Node) -> bool:
    value = nodes.first_child(statement)
    if value and value.type == "assignment":
        value = nodes.field(value, "right")
    if value is None or value.type in _NAMES or value.type in nodes.CONSTANTS or value.type == "string":
        return True
    return bool(_LOGS.match(text_of(value)))
