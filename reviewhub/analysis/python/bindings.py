"""What each name of a module, class or function stands for, where one statement settles that."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.facts import COMPOUND, WALRUS, Import, Timing, imports_in
from reviewhub.analysis.python.syntax import IMPORTS, text_of

DOTTED = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*){0,20}")
# `global a, b` or `nonlocal a`. Starting with plain text makes the search fast.
_DECLARED = re.compile(r"al(?:(?<=global)|(?<=nonlocal)) +([\w, ]+)")


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parameters: str  # As written, with the brackets. Few are ever needed, so they are read on demand.
    decorators: tuple[str, ...]
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Field:
    """An annotated name in the body of a class."""

    name: str
    annotation: str
    value: str  # Only the call, if it is one; `...` for any other value; empty for none.


@dataclass(frozen=True, slots=True)
class Class:
    name: str
    bases: tuple[str, ...]  # As written, keywords such as `metaclass=Meta` included.
    decorators: tuple[str, ...]
    fields: tuple[Field, ...] | None  # None when some are conditional.
    members: Mapping[str, Function | None] = field(hash=False)
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Value:
    """`name = dotted`, or `name = dotted(...)`."""

    dotted: str
    is_called: bool


Binding = Function | Class | Import | Value | None  # None: bound in several ways, or to anything else.
Bindings = Mapping[str, Binding]


def bindings_in(block: Node, *, reads_classes: bool = True) -> dict[str, Binding]:
    found: dict[str, Binding] = {}
    for statement in _statements(block):
        for name, binding in _bound_by(statement, reads_classes):
            is_settled = name not in found or (found[name] == binding and isinstance(binding, Import | Value))
            found[name] = binding if is_settled else None
    text = text_of(block)
    declared = (name.strip() for names in _DECLARED.findall(text) for name in names.split(","))
    return found | dict.fromkeys([*declared, *(WALRUS.findall(text) if ":=" in text else ())])


def value_of(expression: Node | None) -> Value | None:
    is_called = expression is not None and expression.type == "call"
    name = nodes.field(expression, "function") if is_called else expression
    if name and name.type in {"identifier", "attribute"} and DOTTED.fullmatch(dotted := text_of(name)):
        return Value(dotted, is_called)
    return None


def _statements(block: Node) -> Iterator[Node]:
    """Those of one scope, with their clauses and what heads those."""
    pending = block.named_children[::-1]
    while pending:
        node = pending.pop()
        yield node
        kind = node.type
        if not kind.endswith("_definition") and kind in COMPOUND:
            pending += node.named_children[::-1]


def _bound_by(statement: Node, reads_classes: bool) -> Iterator[tuple[str, Binding]]:
    kind = statement.type
    if kind.endswith("_definition"):
        node = nodes.field(statement, "definition") or statement
        decorators = tuple(
            text_of(each)[1:].strip() for each in statement.children if each.type == "decorator"
        )
        name = nodes.name_of(node)
        if node.type == "function_definition":
            parameters = text_of(nodes.field(node, "parameters"))
            yield name, Function(name, parameters, decorators, node.start_point.row + 1)
        else:
            yield name, _read_class(node, decorators) if reads_classes else None
    elif kind in IMPORTS:
        for each, name in imports_in(statement, Timing.ON_LOAD):
            binds_the_top = each.name is None and name == each.module[0]
            yield name, Import(each.module[:1], 0, None, each.line, each.timing) if binds_the_top else each
    elif kind == "expression_statement":
        yield from _assigned_by(statement.named_children[0])
    else:
        for target in _other_targets(statement):
            yield from dict.fromkeys(_variables(target)).items()


def _other_targets(node: Node) -> list[Node]:
    match node.type:
        case "with_item" | "as_pattern":
            return nodes.inside(node, "as_pattern_target")
        case "for_statement" | "type_alias_statement":
            return nodes.children(node)[:1]
        case "case_pattern" | "delete_statement":
            return [node]
    return []


def _assigned_by(expression: Node | None) -> Iterator[tuple[str, Binding]]:
    while expression and expression.type in {"assignment", "augmented_assignment"}:
        target, value = nodes.field(expression, "left"), nodes.field(expression, "right")
        if target and target.type == "identifier" and expression.type == "assignment":
            if value:
                yield text_of(target), value_of(value)
        elif target:
            yield from dict.fromkeys(_variables(target)).items()
        expression = value


def _variables(target: Node) -> Iterator[str]:
    """`a.b = 1` and `a[0] = 1` leave `a` as it is."""
    pending = [target]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield text_of(node)
        elif node.type not in {"attribute", "subscript"}:
            pending += node.named_children


def _read_class(node: Node, decorators: tuple[str, ...]) -> Class:
    body = nodes.field(node, "body") or node
    members = bindings_in(body, reads_classes=False)
    statements = body.named_children
    has_conditions = any(each.type in {"if_statement", "try_statement"} for each in statements)
    return Class(
        name=nodes.name_of(node),
        bases=tuple(
            "".join(text_of(base).split()) for base in nodes.children(nodes.field(node, "superclasses"))
        ),
        decorators=decorators,
        fields=None if has_conditions else tuple(filter(None, map(_read_field, statements))),
        members={name: each if isinstance(each, Function) else None for name, each in members.items()},
        line=node.start_point.row + 1,
    )


def _read_field(statement: Node) -> Field | None:
    assignment = statement.named_children[0] if statement.type == "expression_statement" else None
    name, annotation, value = (nodes.field(assignment, part) for part in ("left", "type", "right"))
    if not annotation:
        return None
    shown = "" if value is None else text_of(value) if value.type == "call" else "..."
    return Field(text_of(name), text_of(annotation), shown)
