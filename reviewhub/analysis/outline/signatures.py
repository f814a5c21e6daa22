"""A definition's signature as text, and how one differs from an earlier one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from tree_sitter import Node

from reviewhub.analysis.outline.definitions import Definition
from reviewhub.analysis.outline.parameters import fields_of, is_record
from reviewhub.analysis.outline.quoting import clipped, one_line
from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.outline.values import SymbolKind
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import text_of

_LONGEST = 500
_LONGEST_AT_A_GLANCE = 120
_UNSHOWN = "…"


@dataclass(frozen=True)
class Signature:
    brackets: tuple[tuple[str, ...], ...]  # The parameters in each pair.
    result: str = ""

    def text(self, without: Collection[str] = ()) -> str:
        pairs = []
        for parameters in self.brackets:
            runs = groupby(parameters, lambda each: each in without)
            pairs.append(f"({', '.join(_UNSHOWN if hidden else ', '.join(run) for hidden, run in runs)})")
        return clipped("".join(pairs) + (self.result and f" -> {self.result}"), _LONGEST)

    @property
    def parameters(self) -> set[str]:
        return {parameter for parameters in self.brackets for parameter in parameters}

    def is_surely(self, other: "Signature") -> bool:
        """Two parameters may differ in the part that is cut off."""
        return self == other and not any(_UNSHOWN in each for each in (*self.parameters, self.result))


def side_by_side(old: Signature, new: Signature) -> tuple[str, str]:
    """Long ones lose what they share, which would hide the difference or push it off the line."""
    whole = old.text(), new.text()
    shared = old.parameters & new.parameters
    brief = old.text(without=shared), new.text(without=shared)
    return brief if max(map(len, whole)) > _LONGEST_AT_A_GLANCE and brief[0] != brief[1] else whole


def signature_of(surface: Surface, definition: Definition) -> Signature:
    """A class has that of its constructor, which it may inherit, and then that of `__call__`."""
    if definition.kind is not SymbolKind.CLASS:
        return Signature((_listed(definition.node),), _result(definition.node))
    constructor = _constructor(surface.ancestry(definition))
    if call := definition.special_method("__call__"):
        return Signature((constructor, _listed(call, skip=1)), _result(call))
    return Signature((constructor,))


def signature_nodes(definition: Definition) -> list[Node]:
    """The parts of its own code that its signature is read from."""
    node = definition.node
    functions: list[Node | None] = [node]
    fields = []
    if definition.kind is SymbolKind.CLASS:
        functions = [definition.special_method(name) for name in ("__init__", "__call__")]
        if is_record(node) and functions[0] is None:
            names = {field.name for field in fields_of(node)}
            fields = [each for each in nodes.body_of(node) if text_of(each).partition(":")[0] in names]
    parts = (nodes.field(function, part) for function in functions for part in ("parameters", "return_type"))
    return [*fields, *filter(None, parts)]


def _constructor(ancestry: Sequence[Definition | None]) -> tuple[str, ...]:
    for each in ancestry:
        if each is None:
            return (_UNSHOWN,)
        if init := each.special_method("__init__"):
            return _listed(init, skip=1)
        if is_record(each.node):
            fields = (f"{one.name}: {one.annotation} = {one.default}" for one in fields_of(each.node))
            return tuple(field.removesuffix(" = ") for field in fields)
    return ()


def _listed(function: Node, skip: int = 0) -> tuple[str, ...]:
    listed = enumerate(nodes.children(nodes.field(function, "parameters")))
    return tuple(one_line(each) for index, each in listed if index >= skip or text_of(each).startswith("*"))


def _result(function: Node) -> str:
    return one_line(nodes.field(function, "return_type"))
