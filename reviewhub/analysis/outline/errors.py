"""The errors that a function raises, and when."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from tree_sitter import Node

from reviewhub.analysis.outline.body import Body
from reviewhub.analysis.outline.quoting import clipped, one_line
from reviewhub.analysis.outline.usage import Error
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import DOTTED, Class
from reviewhub.analysis.python.syntax import text_of

_CATCH_ALL = frozenset({"Exception", "BaseException"})
_MOST_CONDITIONS = 4  # The innermost.
_LONGEST_CONDITION = 200

Way = list[tuple[Node, Node]]  # From a statement out to its function: each node, with its parent.


def errors_of(body: Body) -> Iterator[Error]:
    """Without those that it catches itself, or only passes on."""
    for statement in body.find("raise_statement"):
        raised = nodes.first_child(statement)
        name = one_line(nodes.field(raised, "function") or raised)
        outer = takewhile(lambda node: node != body.function, nodes.ancestors(statement))
        way = list(pairwise([statement, *outer]))
        if raised is None or _is_passed_on(name, way) or _is_caught(name, way):
            continue
        first, dot, rest = name.partition(".")
        origin = body.origin(first) if _names_a_class(name, body) else None
        yield Error(
            name=origin.rpartition(".")[2] + dot + rest if origin else name,
            origin=origin,
            line=statement.start_point.row + 1,
            conditions=tuple(reversed(list(_conditions(way))[:_MOST_CONDITIONS])),
            message=_message(raised),
        )


def _names_a_class(name: str, body: Body) -> bool:
    """A function or a variable gives an error of a class that the text does not show."""
    looks_like_one = name.rpartition(".")[2].lstrip("_")[:1].isupper()
    return bool(DOTTED.fullmatch(name)) and (
        looks_like_one or isinstance(body.module.bindings.get(name), Class)
    )


def _message(raised: Node) -> str:
    first = next(iter(nodes.arguments_of(raised)), None)
    if first and first.type == "concatenated_string":
        first = first.named_children[0]
    return one_line(first) if first and first.type == "string" and "\n" not in text_of(first) else ""


def _handled_by(handler: Node) -> tuple[str, str]:
    """What stands before its `as`, and after."""
    caught, _, variable = one_line(nodes.field(handler, "value")).partition(" as ")
    return caught, variable


def _is_passed_on(name: str, way: Way) -> bool:
    return any(parent.type == "except_clause" and _handled_by(parent)[1] == name for _, parent in way)


def _is_caught(name: str, way: Way) -> bool:
    attempts = (parent for child, parent in way if parent.type == "try_statement" and child.type == "block")
    for handler in (
        each for attempt in attempts for each in attempt.children if each.type == "except_clause"
    ):
        classes, variable = _handled_by(handler)
        if not classes or {name, *_CATCH_ALL}.intersection(DOTTED.findall(classes)):
            raised = map(text_of, nodes.inside(handler, "raise_statement"))
            return {"raise", f"raise {variable}"}.isdisjoint(raised)
    return False


def _conditions(way: Way) -> Iterator[str]:
    """Innermost first."""
    for child, parent in way:
        if parent.type in {"if_statement", "elif_clause"} and child.type == "block":
            yield _condition(parent)
        elif parent.type == "if_statement" and child.type == "else_clause":
            branches = [parent, *parent.children_by_field_name("alternative")[:-1]]
            yield clipped("not " + " nor ".join(map(_condition, branches)), _LONGEST_CONDITION)
        elif parent.type == "except_clause":
            yield f"it catches `{_handled_by(parent)[0] or 'BaseException'}`"
        elif parent.type == "case_clause":
            yield f"the case is `{one_line(parent.named_children[0])}`"


def _condition(branch: Node) -> str:
    return f"`{one_line(nodes.condition_of(branch), _LONGEST_CONDITION)}`"
