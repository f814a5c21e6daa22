"""Reads `except` clauses: what they catch, and what becomes of the error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.wording import as_code

_BROAD = re.compile(r"\b(?:Base)?Exception\b")
_CLEANS_UP = re.compile(
    r"(?:^|_)(?:a?close|clean_?up|shutdown|tear_?down|stop|terminate|kill(?:pg)?|del|a?exit|finali[sz]er?"
    r"|dispose|remove|destroy|release|unlink|rmtree|cancel|abort|disconnect|unregister|empty_cache|collect)(?:_|$)"
)
_ALSO_TIDIES = frozenset({"join", "wait", "flush"})
_LOGS = re.compile(r"(?i:(?:\b|_)log(?:ger|ging)?(?:\b|_)|getlogger|warn|print|traceback|capture_exception)")
_TELLS_THE_CALLER = re.compile(r"error|fail|invalid", re.IGNORECASE)
_ASKS_WHETHER = re.compile(
    r"^_*(?:is|has|can|supports?|try|safe|probe)_|_(?:available|supported)$|^__repr__$"
)


@dataclass(frozen=True)
class Handler:
    """An `except` clause, or a `with suppress(...)`."""

    code: Code
    node: Node
    caught: str
    guarded: list[Node]  # The statements whose errors it takes.
    body: list[Node]

    @property
    def is_broad(self) -> bool:
        return not self.caught or bool(_BROAD.search(self.caught))

    @property
    def raises(self) -> bool:
        exits = any(nodes.method_of(call) in {"exit", "_exit", "fail"} for call in _calls_in(self.body))
        return exits or any(nodes.inside(statement, "raise_statement") for statement in self.body)

    @property
    def drops_the_error(self) -> bool:
        """It does not raise, report or keep it, nor try another way."""
        reports = any(_LOGS.search(text_of(nodes.field(call, "function"))) for call in _calls_in(self.body))
        _, has_name, name = self.caught.rpartition(" as ")
        keeps = has_name and any(name in nodes.names_in(statement) for statement in self.body)
        passes_on = any(
            each.type == "try_statement" or _TELLS_THE_CALLER.search(text_of(each)) for each in self.body
        )
        return not (self.raises or reports or keeps or passes_on)

    @property
    def expects_failure(self) -> bool:
        """Cleaning up, importing what may be absent, logging and probing may all fail harmlessly."""
        function = nodes.name_of(nodes.function_around(self.node))
        return bool(
            _CLEANS_UP.search(function)
            or _ASKS_WHETHER.search(function)
            or any(each.type in {"finally_clause", "except_clause"} for each in nodes.ancestors(self.node))
            or self._imports
            or (self._effects and all(map(_is_dispensable, self._effects)))
        )

    @property
    def outcome(self) -> str:
        last = self.body[-1] if self.body else None
        if last is None or last.type == "pass_statement":
            return "carries on"
        if last.type in {"continue_statement", "break_statement"}:
            return "skips the item" if last.type == "continue_statement" else "leaves the loop"
        return f"goes on with {as_code(text_of(last), 50)}"

    def hit(self) -> Hit:
        last = self.body[0] if self.body else self.node
        return self.code.hit(self.node, "handler", self.outcome, until=last)

    @property
    def _imports(self) -> bool:
        return any(statement.type.startswith("import_") for statement in self.guarded) or any(
            nodes.method_of(call) in {"import_module", "find_spec"} for call in _calls_in(self.guarded)
        )

    @cached_property
    def _effects(self) -> list[Node]:
        """Each simple statement that it guards, or the call that the statement consists of."""
        kinds = ("expression_statement", "return_statement")
        statements = (each for statement in self.guarded for each in nodes.inside(statement, *kinds))
        return [next(iter(nodes.children(each)), each) for each in statements]


def handlers_in(code: Code) -> Iterator[Handler]:
    for clause in code.find("except_clause"):
        caught = " ".join(text_of(part) for part in nodes.children(clause) if part.type != "block")
        yield Handler(code, clause, caught, nodes.body_of(clause.parent), nodes.body_of(clause))
    for call, name in code.calls:
        if name == "contextlib.suppress" and (caught := ", ".join(map(text_of, nodes.arguments_of(call)))):
            block = next((each for each in nodes.ancestors(call) if each.type == "with_statement"), None)
            yield Handler(code, call, caught, nodes.body_of(block), [])


def _calls_in(statements: list[Node]) -> Iterator[Node]:
    return (call for statement in statements for call in nodes.inside(statement, "call"))


def _is_dispensable(effect: Node) -> bool:
    call = nodes.children(effect)[0] if effect.type == "await" else effect
    if call.type != "call":
        return False
    method = nodes.method_of(call)
    return bool(
        _CLEANS_UP.search(method)
        or method in _ALSO_TIDIES
        or _LOGS.search(text_of(nodes.field(call, "function")))
    )
