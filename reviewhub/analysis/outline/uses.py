"""The names that a test file really uses. Its comments, strings and import statements are no use."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import DOTTED
from reviewhub.analysis.python.facts import Import, Timing, imports_in
from reviewhub.analysis.python.syntax import IMPORTS, parse, text_of
from reviewhub.analysis.recent import Recent
from reviewhub.analysis.source import Source

_LONGEST_CHAIN = 10


@dataclass(frozen=True)
class Uses:
    imports: Mapping[str, set[Import]]  # By the name that they bind, at any depth. `*` is one.
    names: frozenset[str]  # Dotted, each as long as it is written.
    members: frozenset[str]  # The attributes taken from anything but an imported name.
    called_instances: frozenset[str]  # `Layer`, after `layer = Layer()` and `layer(x)`.


_recent: Recent[Uses] = Recent(capacity=200_000)  # By blob id. An entry weighs its names.


def uses_in(source: Source) -> Uses:
    if (uses := _recent.get(source.blob_id)) is None:
        uses = _read(parse(source.text))
        _recent.put(source.blob_id, uses, len(uses.imports) + len(uses.names) + len(uses.members))
    return uses


def _read(root: Node) -> Uses:
    imports = defaultdict(set)
    names, members, callees = set(), set(), set()
    makers = set()  # Each variable or expression, with what was called to make it.
    pending = [root]
    while pending:
        node = pending.pop()
        kind, children = node.type, node.named_children
        if kind in IMPORTS:
            for statement, name in imports_in(node, Timing.ON_LOAD):
                is_top = statement.name is None and name == statement.module[0]
                imports[name].add(Import((name,), 0, None, 0, statement.timing) if is_top else statement)
            continue
        if kind in {"identifier", "attribute"} and DOTTED.fullmatch(text := text_of(node)):
            names.add(text)
            continue
        if kind == "attribute":
            members.add(text_of(children.pop()))
        elif kind == "call":
            callees.add(text_of(children[0]))
            makers.add((text_of(node), _maker(node)))  # For `Layer()(x)`.
        elif kind == "assignment":
            makers.add((text_of(children[0]), _maker(nodes.field(node, "right"))))
        elif kind in {"keyword_argument", "function_definition", "class_definition"}:
            del children[0]
        pending += children
    for first, *rest in (name.split(".") for name in names):
        members.update(() if first in imports else rest)
    called = frozenset(maker for variable, maker in makers if maker and variable in callees)
    return Uses(dict(imports), frozenset(names), frozenset(members), called)


def _maker(expression: Node | None) -> str:
    """`Layer` for `Layer(size).to(device)`, and empty for what is no call."""
    maker = ""
    for _ in range(_LONGEST_CHAIN):
        if expression is None or expression.type not in {"call", "attribute"}:
            break
        if expression.type == "call":
            maker = text_of(expression.named_children[0])
        expression = expression.named_children[0]
    return maker
