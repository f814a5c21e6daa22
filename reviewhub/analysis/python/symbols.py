"""A module's functions, methods and variables, in a form that shows whether they have really changed."""

from dataclasses import dataclass

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import parse, text_of

_IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
_LAYOUT = frozenset({",", "(", ")", "string_start", "string_end"})


@dataclass(frozen=True)
class Symbol:
    lines: range
    essence: str  # Its code without comments, docstrings and layout.


def symbols_of(text: str) -> dict[str, Symbol]:
    """By dotted name. Other statements of a module or a class go under its own name."""
    symbols: dict[str, Symbol] = {}
    pending = [("", statement) for statement in nodes.children(parse(text))]
    for owner, statement in pending:
        inner = nodes.field(statement, "definition") or statement
        if inner.type == "class_definition":
            pending += [(f"{owner}{nodes.name_of(inner)}.", member) for member in nodes.body_of(inner)]
        elif inner.type not in _IMPORTS and not nodes.is_lone_string(inner):
            own = nodes.name_of(inner) or text_of(
                nodes.field(inner.named_child(0) if inner.named_child_count else None, "left")
            )
            name = f"{owner}{own}".rstrip(".")
            earlier = symbols[name].essence if name in symbols else ""
            lines = nodes.lines_of(statement)
            symbols[name] = Symbol(lines, earlier + essence_of(statement))
    return symbols


def essence_of(root: Node) -> str:
    parts, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.is_extra or node.type in _LAYOUT or nodes.is_lone_string(node):
            continue
        if node.child_count and node.type != "string_content":
            # The number of parts keeps what indents and brackets mean.
            if node.type != "parenthesized_expression":
                parts.append(str(sum(not nodes.is_lone_string(each) for each in nodes.children(node))))
            pending += reversed(node.children)
        else:
            parts.append(text_of(node))
    return " ".join(parts)
