"""Reads `except` clauses: what they catch, and what becomes of the error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code
from reviewhub.analysis.python.syntax import IMPORTS, text_of
from reviewhub.analysis.wording import as_code

_BROAD = re.compile(r"\b(?:Base)?Exception\b")
_CLEANS_UP = re.compile(
    r"(?:^|_)(?:a?close|clean_?up|shutdown|tear_?down|stop|terminate|kill(?:pg)?|del|a?exit|finali[sz]er?"
    r"|dispose|remove|destroy|release|unlink|rmtree|cancel|abort|disconnect|unregister|empty_cache|collect)(?:_|$)"
)
_ALSO_TIDIES = frozenset({"join", "wait", "flush", "makedirs", "mkdir"})
_LOGS = re.compile(r"(?i:(?:\b|_)log(?:ger|ging)?(?:\b|_)|getlogger|warn|print|traceback|capture_exception)")
_BLANK = re.compile(
    r"[\w.]+\.(?:append|zeros\w*|new|choice|nan)\b|\w*(?i:default|fallback)\w*$|(?:set|dict|list)\(\)|float\([\"']"
)
_LEAVES_THE_VALUE_AS_IT_WAS = re.compile(r"([\w.]+) = [\w.]+\(\1\)|[\w.]+ = \w+")
_STATISTIC = re.compile(r"(?:\b|_)(?:size|bytes|ms|stats?|total|elapsed|duration)(?:\b|_)")
_CAPTION = re.compile(r"(?:\w+_)?(?:description|title|caption|tooltip|hint) = [\"']")
_ON_PURPOSE = re.compile(r"#.*(?:best.effort|optional|non.?(?:critical|fatal)|fall.?back)", re.IGNORECASE)
_WAIVED = re.compile(
    r"# *(?:noqa:[\w ,]*\b(?:BLE001|S11[02])|nosec[: ][\w ,]*\bB11[02]"
    r"|pylint: *disable=[\w ,-]*\bbroad-except)"
)
_ASKS_THE_DEVICE = re.compile(r"get_device_\w+|mem_get_info|device_count|current_device|is_available")
_TELLS_THE_CALLER = re.compile(r"error|fail|invalid", re.IGNORECASE)
_ASKS_WHETHER = re.compile(
    r"^_*(?:is|has|can|looks_like|supports?|try|safe|probe)_|_(?:available|supported)$|^__repr__$"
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
        reports = any(map(_only_logs, _calls_in(self.body)))
        _, has_name, name = self.caught.rpartition(" as ")
        keeps = has_name and any(name in nodes.names_in(statement) for statement in self.body)
        passes_on = any(_TELLS_THE_CALLER.search(text_of(each)) for each in self.body)
        return all(map(_skips_or_fills_in, self.body)) and not (self.raises or reports or keeps or passes_on)

    @property
    def expects_failure(self) -> bool:
        """Cleaning up, importing what may be absent, logging and probing may all fail harmlessly."""
        function = nodes.name_of(nodes.function_around(self.node))
        return bool(
            _CLEANS_UP.search(function)
            or _ASKS_WHETHER.search(function)
            or any(each.type in {"finally_clause", "except_clause"} for each in nodes.ancestors(self.node))
            or self._imports
            or self._polls
            or self._says_so
            or (self._effects and all(map(_is_dispensable, self._effects)))
            or (self._effects and _only_logs(self._effects[-1]) and not self._keeps_state)
            or _LEAVES_THE_VALUE_AS_IT_WAS.fullmatch("\n".join(map(text_of, self.guarded)))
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
        hit = self.code.hit(self.node, "handler", self.outcome, until=last)
        return replace(hit, passage=text_of(self.node.parent))

    @property
    def _polls(self) -> bool:
        loop = next((each for each in nodes.ancestors(self.node) if each.type in nodes.LOOPS), None)
        exits = any(nodes.inside(each, "break_statement", "return_statement") for each in self.guarded)
        return loop is not None and exits and "sleep(" in text_of(loop)

    @property
    def _says_so(self) -> bool:
        start = (self.node.parent or self.node).start_point.row
        above = (text for text in self.code.side.source.lines[max(0, start - 2) : start] if "#" in text)
        comments = (*above, *map(text_of, nodes.inside(self.node, "comment")))
        return any(map(_ON_PURPOSE.search, comments))

    @property
    def _imports(self) -> bool:
        return any(nodes.inside(each, *IMPORTS) for each in self.guarded[:2]) or any(
            nodes.method_of(call) in {"import_module", "find_spec"} for call in _calls_in(self.guarded)
        )

    @property
    def _keeps_state(self) -> bool:
        """It does more than to set variables and to log."""
        targets = (nodes.field(each, "left") for each in self._effects if not _only_logs(each))
        return any(target is None or target.type != "identifier" for target in targets)

    @property
    def only_takes_statistics(self) -> bool:
        targets = [text_of(nodes.field(each, "left")) for each in self._effects]
        return bool(targets) and bool(_STATISTIC.search(targets[-1])) and all(targets)

    @property
    def only_words_a_caption(self) -> bool:
        """People see the stand-in text, and no result depends on it."""
        return bool(self.body) and all(_CAPTION.match(text_of(each)) for each in self.body)

    @property
    def only_asks_the_device(self) -> bool:
        """Such queries fail in many ways where the hardware or its driver is absent."""
        methods = [nodes.method_of(call) for call in _calls_in(self.guarded)]
        return bool(methods) and all(map(_ASKS_THE_DEVICE.fullmatch, methods))

    @property
    def is_waived(self) -> bool:
        """A linter has raised this very point, and the author has answered it on the line."""
        return bool(_WAIVED.search(self.code.side.source.line(self.node.start_point.row + 1)))

    @property
    def answers_no(self) -> bool:
        """It guards one look at a value, and tells the caller `False` when that fails."""
        is_one_look = len(self._effects) == 1 and self._effects[0].type == "assignment"
        target = text_of(nodes.field(self._effects[0], "left")) if is_one_look else ""
        is_local = bool(re.fullmatch(r"[\w, ]+", target))
        return is_local and list(map(text_of, self.body)) == ["return False"]

    @property
    def stand_in(self) -> str:
        """The value that it returns or assigns, if any."""
        value = nodes.first_child(self.body[-1]) if self.body else None
        return text_of(nodes.field(value, "right") or value)

    @cached_property
    def _effects(self) -> list[Node]:
        """Each simple statement that it guards, or the call that the statement consists of."""
        kinds = ("expression_statement", "return_statement")
        statements = (each for statement in self.guarded for each in nodes.inside(statement, *kinds))
        return [nodes.first_child(each) or each for each in statements]


def handlers_in(code: Code) -> Iterator[Handler]:
    for clause in code.find("except_clause"):
        caught = " ".join(text_of(part) for part in nodes.children(clause) if part.type != "block")
        yield Handler(code, clause, caught, nodes.body_of(clause.parent), _reachable(nodes.body_of(clause)))
    for call, name in code.calls:
        if name == "contextlib.suppress" and (caught := ", ".join(map(text_of, nodes.arguments_of(call)))):
            block = next((each for each in nodes.ancestors(call) if each.type == "with_statement"), None)
            yield Handler(code, call, caught, nodes.body_of(block), [])


def _reachable(statements: list[Node]) -> list[Node]:
    ends = (number for number, each in enumerate(statements, 1) if each.type in nodes.EXITS)
    return statements[: next(ends, None)]


def _calls_in(statements: list[Node]) -> Iterator[Node]:
    return (call for statement in statements for call in nodes.inside(statement, "call"))


def _is_dispensable(effect: Node) -> bool:
    call = nodes.children(effect)[0] if effect.type == "await" else effect
    method = nodes.method_of(call)
    return bool(_CLEANS_UP.search(method)) or method in _ALSO_TIDIES or _only_logs(call)


def _only_logs(effect: Node) -> bool:
    callee = text_of(nodes.field(effect, "function"))
    return bool(_LOGS.search(callee)) and not re.search(r"\.(?:add|set)[A-Z]\w+$", callee)


def _skips_or_fills_in(statement: Node) -> bool:
    """As opposed to working the value out in another way."""
    value = nodes.first_child(statement)
    value = nodes.field(value, "right") or value
    return value is None or nodes.is_literal(value) or bool(_BLANK.match(text_of(value)))
