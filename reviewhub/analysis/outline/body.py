"""What a function raises and what it calls."""

import builtins
import re
import sys
from collections.abc import Iterator
from importlib.util import resolve_name

from tree_sitter import Node

from reviewhub.analysis.outline.definitions import inside_scope
from reviewhub.analysis.outline.quoting import clipped, one_line
from reviewhub.analysis.outline.usage import Collaborator, Error
from reviewhub.analysis.outline.uses import IMPORTS
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import DOTTED, Class, Function, bindings_in
from reviewhub.analysis.python.facts import Timing, imports_in
from reviewhub.analysis.python.resolver import module_of
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.source import Source

# Mocking what only computes would take the meaning out of a test.
_COMPUTES = sys.stdlib_module_names | {"einops", "numpy", "torch", "triton", "typing_extensions"}
_REACHES_OUT = re.compile(
    r"(?:http|importlib|multiprocessing|random|secrets|shutil|smtplib|socket|sqlite3|subprocess|time|uuid)\."
    r"|urllib\.request|os\.(?!path\.|fspath|environ|getenv)|datetime\.date(?:time)?\.(?:now|today)"
    r"|asyncio\.(?:sleep|open_|create_subprocess)|torch\.(?:cuda\.|distributed\.|hub\.|load|save)"
)
_CATCHES_ALL = frozenset({"Exception", "BaseException"})
_LONGEST_CONDITION = 300


class Body:
    def __init__(self, function: Node, source: Source, module_name: str) -> None:
        self._function, self._module_name = function, module_name
        self._module = module_of(source)
        self._package = (
            module_name if source.path.endswith("/__init__.py") else module_name.rpartition(".")[0]
        )
        self.nodes = inside_scope(function)
        self._local_imports = {
            name: self._absolute("." * each.level + ".".join(each.words))
            if name != each.words[0] or each.name
            else name
            for statement in self.nodes
            if statement.type in IMPORTS
            for each, name in imports_in(statement, Timing.SOMETIMES)
        }
        own = bindings_in(nodes.field(function, "body") or function, reads_classes=False)
        self._variables = {*own, *(parameter.name for parameter in nodes.parameters_of(function))}

    def errors(self) -> Iterator[Error]:
        for statement in (each for each in self.nodes if each.type == "raise_statement"):
            raised = next(iter(nodes.children(statement)), None)
            name = one_line(nodes.field(raised, "function") or raised)
            if raised is None or self._is_caught(statement, name):
                continue
            first, dot, rest = name.partition(".")
            origin = self._origin(first) if DOTTED.fullmatch(name) and not self._makes_errors(name) else None
            message = next(iter(nodes.arguments_of(raised)), None)
            if message and message.type == "concatenated_string":
                message = message.named_children[0]
            yield Error(
                name=origin.rpartition(".")[2] + dot + rest if origin else name,
                origin=origin,
                line=statement.start_point.row + 1,
                condition=clipped(
                    ", and ".join(reversed([*self._conditions(statement)])), _LONGEST_CONDITION
                ),
                message=one_line(message) if message and message.type == "string" else "",
            )

    def collaborators(self) -> list[Collaborator]:
        found: dict[str, int] = {}
        calls = [each for each in self.nodes if each.type == "call"]
        # A mock in the place of a class would break `isinstance`.
        checked = {
            name for call in calls if nodes.method_of(call) == "isinstance" for name in nodes.names_in(call)
        }
        for call in calls:
            name = text_of(nodes.field(call, "function"))
            is_raised = call.parent is not None and call.parent.type == "raise_statement"
            if (
                DOTTED.fullmatch(name)
                and not is_raised
                and name not in checked
                and (target := self._target(name))
            ):
                found.setdefault(target, call.start_point.row + 1)
        return [Collaborator(target, line) for target, line in found.items()]

    def _target(self, name: str) -> str | None:
        first, dot, rest = name.partition(".")
        if not (origin := self._origin(first)):
            return None
        if first in self._local_imports or first in self._module.facts.imported:
            full_name = origin + dot + rest
            if full_name.partition(".")[0] in _COMPUTES and not _REACHES_OUT.match(full_name):
                return None
            if first in self._local_imports:
                return full_name
        elif not isinstance(self._module.bindings.get(first), Function) or name == nodes.name_of(
            self._function
        ):
            return None
        # The methods of `datetime` cannot be replaced one by one.
        return f"{self._module_name}.{name.rpartition('.')[0] if origin.startswith('datetime') else name}"

    def _origin(self, name: str) -> str | None:
        """The dotted name by which a test can import what `name` stands for. Empty for a built-in."""
        facts = self._module.facts
        if name in self._local_imports:
            return self._local_imports[name]
        if name in self._variables:
            return None
        if name in facts.imported and self._module.bindings.get(name):
            return self._absolute(facts.origins.get(name, name))
        if name in facts.names:
            return f"{self._module_name}.{name}"
        return "" if hasattr(builtins, name) else None

    def _absolute(self, name: str) -> str | None:
        try:
            return resolve_name(name, self._package)
        except ImportError:  # It climbs out of the top package.
            return None

    def _makes_errors(self, name: str) -> bool:
        """A function or a variable gives an error of a class that the text does not show."""
        is_class = isinstance(self._module.bindings.get(name), Class)
        return not is_class and not name.rpartition(".")[2].lstrip("_")[:1].isupper()

    def _path_to(self, statement: Node) -> Iterator[tuple[Node, Node]]:
        """Each node between it and the function, innermost first, with its child on that way."""
        child = statement
        for parent in nodes.ancestors(statement):
            if parent == self._function:
                return
            yield parent, child
            child = parent

    def _is_caught(self, statement: Node, name: str) -> bool:
        for parent, child in self._path_to(statement):
            if parent.type == "try_statement" and child.type == "block":
                for handler in (each for each in parent.named_children if each.type == "except_clause"):
                    caught = set(DOTTED.findall(text_of(nodes.field(handler, "value"))))
                    if not caught or caught & {name, *_CATCHES_ALL}:
                        return not any(
                            text_of(each) == "raise" for each in nodes.inside(handler, "raise_statement")
                        )
        return False

    def _conditions(self, statement: Node) -> Iterator[str]:
        for parent, child in self._path_to(statement):
            if parent.type in {"if_statement", "elif_clause"} and child.type == "block":
                yield f"`{one_line(nodes.condition_of(parent))}`"
            elif parent.type == "if_statement" and child.type == "else_clause":
                branches = [parent, *parent.children_by_field_name("alternative")[:-1]]
                yield "not " + " nor ".join(f"`{one_line(nodes.condition_of(each))}`" for each in branches)
            elif parent.type == "except_clause":
                caught = one_line(nodes.field(parent, "value")).partition(" as ")[0]
                yield f"it catches `{caught}`" if caught else "it catches an error"
            elif parent.type == "case_clause":
                yield f"the case is `{one_line(parent.named_children[0])}`"
