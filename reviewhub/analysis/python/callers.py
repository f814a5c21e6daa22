"""Says what the calls in one file lead to, minding its local names."""

import builtins
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import DOTTED, Bindings, Value, bindings_in, value_of
from reviewhub.analysis.python.linker import ClassRef, Linker, Receiver, Target
from reviewhub.analysis.python.resolver import facts_of
from reviewhub.analysis.python.syntax import DEFINITIONS, parse, text_of
from reviewhub.analysis.source import Source

_BUILTINS = frozenset(dir(builtins))
_DEEPEST = 100
_LONGEST_CHAIN = 8
_SUPER = re.compile(r"super\((?:(\w+), *\w+)?\)\.(\w+)")
_OPTIONAL = re.compile(r"Optional\[(.*)\]|(.*?)(?: *\| *None)?")
_COMPREHENSIONS = frozenset(
    {"dictionary_comprehension", "generator_expression", "list_comprehension", "set_comprehension"}
)
_SCOPES = DEFINITIONS | _COMPREHENSIONS | {"lambda"}


@dataclass(frozen=True)
class _Frame:
    """The names of one function, class body, lambda or comprehension."""

    parameters: dict[str, str]  # With their annotations.
    bindings: Bindings


class Caller:
    def __init__(self, source: Source, linker: Linker, root: Node | None = None) -> None:
        self.source = source
        self.linker = linker
        self._root = root
        self._frames: dict[int, _Frame] = {}
        self._attributes: dict[tuple[ClassRef, str], Target] = {}

    def calls_of(self, names: Collection[str]) -> Iterator[Node]:
        """The calls whose last name is one of `names`, or was before an import renamed it."""
        if not any(re.search(rf"{re.escape(name)}(?: ?\(| +as )", self.source.text) for name in names):
            return
        if self.root.has_error:
            return
        origins = facts_of(self.source).origins
        aliases = (alias for alias, origin in origins.items() if origin.rpartition(".")[2] in names)
        for word in sorted({*names, *aliases}):
            for match in re.finditer(re.escape(word.encode()) + rb"(?= ?\()", self._bytes):
                name = self.root.descendant_for_byte_range(*match.span())
                callee = name.parent if name and name.parent and name.parent.type == "attribute" else name
                if text_of(name) == word and callee and callee.parent and callee.parent.type == "call":
                    yield callee.parent

    def target_of(self, call: Node) -> Target:
        function = nodes.field(call, "function")
        if function is None or function.type not in {"identifier", "attribute"} or call.has_error:
            return None
        text = text_of(function)
        if self._is_foreign(text.partition(".")[0]):
            return None
        if DOTTED.fullmatch(text):
            return self._dotted(text, _scopes_around(call), _LONGEST_CHAIN)
        made = nodes.field(function, "object")
        if made and made.type == "call" and not text.startswith("super("):
            instance = self._value(value_of(made), _scopes_around(call), _LONGEST_CHAIN)
            return self.linker.attributes(instance, [nodes.method_of(call)])
        if match := _SUPER.fullmatch(text):
            receiver = self._receiver((_scopes_around(call) or [])[:2])
            if receiver and match[1] in {None, receiver.owner.name}:
                parent = Receiver(receiver.owner, receiver.is_instance, after=receiver.owner)
                return self.linker.attributes(parent, [match[2]])
        return None

    @cached_property
    def root(self) -> Node:
        return self._root or parse(self.source.text)

    @cached_property
    def _bytes(self) -> bytes:
        return self.source.text.encode()

    def _is_foreign(self, name: str) -> bool:
        """Most calls go to builtins and libraries, and need no look at the local names."""
        facts = facts_of(self.source)
        is_global = name in _BUILTINS or name in facts.imported
        return is_global and self.linker.dotted(self.source.path, name) is None

    def _dotted(self, dotted: str, scopes: list[Node] | None, steps: int) -> Target:
        if scopes is None or not steps:
            return None
        first, *rest = dotted.split(".")
        for index, node in enumerate(scopes):
            if index and node.type == "class_definition":
                continue  # A method does not see the names of its class.
            frame = self._frame(node)
            if first in frame.parameters or first in frame.bindings:
                target = self._local(first, frame, scopes[index:], steps - 1)
                if first == "self" and len(rest) == 2 and isinstance(target, Receiver):
                    target = self._attribute(target.owner, scopes[-1], rest.pop(0), steps - 1)
                return self.linker.attributes(target, rest)
        return self.linker.dotted(self.source.path, dotted)

    def _local(self, name: str, frame: _Frame, scopes: list[Node], steps: int) -> Target:
        if name not in frame.parameters:
            binding = frame.bindings[name]
            if isinstance(binding, Value):
                return self._value(binding, scopes, steps)
            return self.linker.follow(self.source.path, binding)
        if name in frame.bindings:
            return None
        if name == next(iter(frame.parameters)) and (receiver := self._receiver(scopes)):
            return receiver
        match = _OPTIONAL.fullmatch(frame.parameters[name].strip("\"'"))
        annotation = (match[1] or match[2] or "") if match else ""
        declared = self._dotted(annotation, scopes[1:], steps) if DOTTED.fullmatch(annotation) else None
        return Receiver(declared) if isinstance(declared, ClassRef) else None

    def _value(self, value: Value | None, scopes: list[Node] | None, steps: int) -> Target:
        target = self._dotted(value.dotted, scopes, steps) if value else None
        return self.linker.instance_of(target) if value and value.is_called else target

    def _receiver(self, scopes: list[Node]) -> Receiver | None:
        """The first parameter of a method whose class is at the top of its module."""
        if [node.type for node in scopes] != ["function_definition", "class_definition"]:
            return None
        method, holder = scopes
        owner = self.linker.dotted(self.source.path, nodes.name_of(holder))
        if not isinstance(owner, ClassRef) or owner.definition.line != holder.start_point.row + 1:
            return None
        first = next(iter(self._frame(method).parameters), "")
        decorators = nodes.decorators_of(method)
        if first == "cls" and "classmethod" in decorators:
            return Receiver(owner, is_instance=False)
        is_plain = first == "self" and {"classmethod", "staticmethod"}.isdisjoint(decorators)
        return Receiver(owner) if is_plain else None

    def _attribute(self, owner: ClassRef, holder: Node, name: str, steps: int) -> Target:
        """`self.name`, if every assignment in its class gives it an instance of the same class."""
        if (owner, name) not in self._attributes:
            self._attributes[owner, name] = None
            values = [value for value in self._assigned(holder, name) if text_of(value) != "None"]
            targets = {self._value(value_of(each), each and _scopes_around(each), steps) for each in values}
            if len(targets) == 1 and isinstance(target := targets.pop(), Receiver):
                self._attributes[owner, name] = target
        return self._attributes[owner, name]

    def _assigned(self, holder: Node, name: str) -> Iterator[Node | None]:
        """None stands for a value that cannot be told."""
        pattern = re.compile(rb"self\.%b\b(?= *[:=,])" % re.escape(name.encode()))
        for match in pattern.finditer(self._bytes, holder.start_byte, holder.end_byte):
            target = self.root.descendant_for_byte_range(*match.span())
            parent = target.parent if target else None
            if parent and parent.type == "assignment" and nodes.field(parent, "left") == target:
                yield nodes.field(parent, "right")
            elif parent and "pattern" in parent.type:
                yield None

    def _frame(self, node: Node) -> _Frame:
        if node.id not in self._frames:
            body = nodes.field(node, "body")
            if node.type in _COMPREHENSIONS:
                clauses = (nodes.field(each, "left") for each in node.named_children)
                bindings: Bindings = {
                    text_of(name): None for each in clauses for name in nodes.inside(each, "identifier")
                }
            else:
                bindings = bindings_in(body, reads_classes=False) if body and node.type != "lambda" else {}
            self._frames[node.id] = _Frame(dict(_parameters(node)), bindings)
        return self._frames[node.id]


def _parameters(function: Node) -> Iterator[tuple[str, str]]:
    for parameter in nodes.children(nodes.field(function, "parameters")):
        name = text_of(next(iter(parameter.named_children), parameter))
        yield name.lstrip("*"), "" if name.startswith("*") else text_of(nodes.field(parameter, "type"))


def _scopes_around(node: Node) -> list[Node] | None:
    """Innermost first. None for code that nests too deeply to be worth the climb."""
    scopes = []
    for depth, ancestor in enumerate(nodes.ancestors(node)):
        if depth > _DEEPEST:
            return None
        if ancestor.type in _SCOPES:
            scopes.append(ancestor)
    return scopes
