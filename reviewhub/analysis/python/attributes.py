"""Reads `module.name` as the import of `name` that it amounts to."""

import re
from collections.abc import Collection, Iterator
from functools import cache, partial

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.facts import Import, ModuleFacts, Timing, header_of
from reviewhub.analysis.python.resolver import facts_of
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.source import Source

_DOTTED_USE = re.compile(rb"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)+")
_EXPECTS_ABSENCE = re.compile(r"hasattr|AttributeError|Exception|^except\s*:|TYPE_CHECKING|(?i:version)")
_DEEPEST = 100


def uses_through_modules(source: Source, names: Collection[str]) -> Iterator[Import]:
    """One for each place that takes one of `names` from something that the file imports."""
    if not source.path.endswith(".py") or not any(f".{name}" in source.text for name in names):
        return
    for start, first, origin, rest in _chains(source):
        position = next((index for index, name in enumerate(rest) if name in names), None)
        if position is not None and (use := _use(source, start, first, origin, rest[: position + 1])):
            yield use


def dotted_uses(source: Source, lines: Collection[int] | None = None) -> Iterator[Import]:
    """Each whole chain, such as `module.Class.method`, that starts at something the file imports."""
    encoded, line, counted = source.text.encode(), 1, 0
    for start, first, origin, rest in _chains(source):
        line, counted = line + encoded.count(b"\n", counted, start), start
        if (lines is None or line in lines) and (use := _use(source, start, first, origin, rest)):
            yield use


def _chains(source: Source) -> Iterator[tuple[int, str, str, list[str]]]:
    """Where each starts, its first name, what was imported under that name, and its other names."""
    origin_of = cache(partial(_origin_of, facts=facts_of(source)))
    for match in _DOTTED_USE.finditer(source.text.encode()):
        first, *rest = match[0].decode().split(".")
        if origin := origin_of(first):
            yield match.start(), first, origin, rest


def _use(source: Source, start: int, first: str, origin: str, rest: list[str]) -> Import | None:
    node = parse(source.text).descendant_for_byte_range(start, start + len(first))
    if not (node and node.type == "identifier" and (timing := _timing_of(node))):
        return None
    module = (*origin.lstrip(".").split("."), *rest[:-1])
    return Import(module, len(origin) - len(origin.lstrip(".")), rest[-1], node.start_point.row + 1, timing)


def _origin_of(name: str, facts: ModuleFacts) -> str | None:
    if name in facts.defined:
        return None
    is_plain = any(not each.name and each.module[0] == name for each in facts.imports)
    return facts.origins.get(name, name if is_plain else None)


def _timing_of(name: Node) -> Timing | None:
    """None where the use cannot fail, or is of a local variable."""
    timing = Timing.ON_LOAD
    for depth, node in enumerate(nodes.ancestors(name)):
        target = nodes.field(node, "left") if node.type == "assignment" else None
        if depth > _DEEPEST or node.type in {"type", "dotted_name"} or (target and nodes.holds(target, name)):
            return None
        if _is_guarded_by(node) or (node.type in nodes.FUNCTIONS and _is_local(name, node)):
            return None
        if node.type in nodes.FUNCTIONS | nodes.BRANCHES:
            timing = Timing.SOMETIMES
    return timing


def _is_guarded_by(node: Node) -> bool:
    if node.type == "try_statement":
        tests = [header_of(child) for child in node.named_children if child.type == "except_clause"]
    elif node.type == "with_statement":
        tests = [header_of(node)]
    else:
        tests = [text_of(nodes.condition_of(node))] if node.type in nodes.BRANCHES else []
    return any(map(_EXPECTS_ABSENCE.search, tests))


def _is_local(name: Node, function: Node) -> bool:
    is_parameter = any(each.name == text_of(name) for each in nodes.parameters_of(function))
    return is_parameter or bool(nodes.values_given_to(text_of(name), function))
