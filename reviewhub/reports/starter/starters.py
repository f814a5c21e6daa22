"""Writes the tests for one symbol, and the fixture that makes an instance of its class."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reviewhub.analysis.outline.usage import Access, Call, Constructor, Error, Returns
from reviewhub.analysis.outline.values import Symbol
from reviewhub.reports.starter.draft import Draft, call, todo
from reviewhub.reports.starter.syntax import (
    Names,
    comment,
    indented,
    is_dotted_name,
    is_name,
    snake_case,
    string,
)

_SUFFIXES = {Access.CALL_INSTANCE: "_call", Access.SET: "_setter"}
_CATCH_ALL = frozenset({"Exception", "BaseException"})
_NOT_LITERAL = re.compile(r"\{[^}]*\}?|%[-.\d]*\w|%\(\w+\)\w|\\N\{.*?\}|\\\w+|\\.|^\w*")
_PLAIN_WORDS = re.compile(r"\w[\w ,:-]{6,70}\w\b", re.ASCII)  # None is special in a pattern.


class Starters:
    def __init__(self, constructors: Iterable[Constructor]) -> None:
        self.needs = {"todo"}
        self._constructors = {(each.module, each.name): each for each in constructors}
        self._fixtures: dict[Constructor, str] = {}
        self._names = Names()

    def can_write(self, symbol: Symbol) -> bool:
        has_class = not symbol.class_name or self._constructor(symbol) is not None
        return bool(symbol.calls) and has_class and is_dotted_name(symbol.full_name)

    def blocks(self, symbol: Symbol) -> Iterator[str]:
        constructor = self._constructor(symbol)
        needs_instance = any(each.access is not Access.DIRECT for each in symbol.calls)
        if constructor and needs_instance and constructor not in self._fixtures:
            yield self._fixture(constructor)
        for each in map(_as_used, symbol.calls):
            yield self._test(symbol, each)
            yield from (self._error_test(symbol, each, error) for error in each.errors)

    def _constructor(self, symbol: Symbol) -> Constructor | None:
        return self._constructors.get((symbol.module, symbol.class_name))

    def _fixture(self, constructor: Constructor) -> str:
        """It gives a function, so that nothing is built before a test is past its own `todo`."""
        name = self._fixtures[constructor] = self._names.fresh(f"make_{snake_case(constructor.name)}")
        draft = Draft(self.needs)
        draft.patch(constructor.call.collaborators)
        draft.lines += draft.driven(self._construct(draft, constructor), Returns.VALUE, prefix="return ")
        remarks = [line for each in constructor.call.remarks for line in comment(each)]
        make = ["def make():", *indented([*remarks, *draft.body(f"build the {constructor.name} to test")])]
        return "@pytest.fixture\n" + _function(name, draft, [*make, "", "return make"])

    def _test(self, symbol: Symbol, used: Call) -> str:
        draft = Draft(self.needs, self._fixtures.values())
        remarks = used.remarks
        if used.access is Access.CONSTRUCT:
            self._instance(draft, symbol)
            attributes = filter(is_name, self._constructors[symbol.module, symbol.class_name].attributes)
            checks = [f"assert instance.{name} == {todo('its value')}" for name in attributes]
            draft.lines += checks or [f"assert instance == {todo('what it equals, or check what it holds')}"]
            remarks = ()  # The fixture has them.
        elif used.has_result or used.access is Access.GET:
            statement = draft.driven(self._use(draft, symbol, used), used.returns, prefix="result = ")
            draft.lines += [*statement, f"assert result == {todo('the expected result')}"]
        else:
            statement = draft.driven(self._use(draft, symbol, used), used.returns)
            draft.lines += [*statement, f"assert {todo('what it has changed')}"]
        about = [f"{symbol.path}:{symbol.line}", *remarks]
        return self._finished(draft, _test_name(symbol, used), about, f"test {symbol.name}")

    def _error_test(self, symbol: Symbol, used: Call, error: Error) -> str:
        draft = Draft(self.needs, self._fixtures.values())
        statement = draft.driven(self._use(draft, symbol, used, until=error.line), used.returns)
        draft.lines += [f"with pytest.raises({_expectation(draft, error)}):", *indented(statement)]
        kind = snake_case(error.name.rpartition(".")[2]) if _is_known(error) else "an_error"
        conditions = (f"{'and' if index else 'when'} {each}" for index, each in enumerate(error.conditions))
        about = [f"Raised at {symbol.path}:{error.line}", *conditions]
        name = f"{_test_name(symbol, used)}_raises_{kind}"
        return self._finished(draft, name, about, f"make {symbol.name} raise {error.name}")

    def _finished(self, draft: Draft, name: str, about: list[str], task: str) -> str:
        comments = [line for each in about for line in comment(each)]
        return _function(self._names.fresh(name), draft, [*comments, *draft.body(task)])

    def _use(self, draft: Draft, symbol: Symbol, used: Call, *, until: int | None = None) -> list[str]:
        """Adds the lines that prepare for it, and gives the expression that uses the symbol."""
        if used.access not in {Access.DIRECT, Access.CONSTRUCT}:
            self._instance(draft, symbol)
        draft.patch(each for each in used.collaborators if until is None or each.line <= until)
        member = f"instance.{symbol.name.rpartition('.')[2]}"
        match used.access:
            case Access.CONSTRUCT:
                return self._construct(draft, self._constructors[symbol.module, symbol.class_name])
            case Access.DIRECT:
                return call(_imported(draft, symbol.module, symbol.name), used.parameters)
            case Access.GET if used.returns is Returns.VALUE and until is not None:
                return [f"_ = {member}"]
            case Access.GET:
                return [member]
            case Access.SET:
                return [f"{member} = {todo('the new value')}"]
        return call("instance" if used.access is Access.CALL_INSTANCE else member, used.parameters)

    def _instance(self, draft: Draft, symbol: Symbol) -> None:
        fixture = self._fixtures[self._constructors[symbol.module, symbol.class_name]]
        draft.fixtures.append(fixture)
        draft.lines.append(f"instance = {fixture}()")

    def _construct(self, draft: Draft, constructor: Constructor) -> list[str]:
        name = _imported(draft, constructor.module, constructor.name)
        if constructor.is_enum:
            return [f"{name}[{todo('the name of a member')}]"]
        if abstract := list(filter(is_name, constructor.abstract_methods)):
            self.needs.add("mock")
            gap = [""] if draft.lines else []
            draft.lines += [
                *gap,
                f"class Concrete({name}):",
                *indented(f"{each} = mock.Mock()" for each in abstract),
                "",
            ]
            name = "Concrete"
        return call(name, constructor.call.parameters)


def _as_used(used: Call) -> Call:
    """Whatever a setter or a constructor returns, its caller does not get it."""
    is_silent = used.access in {Access.SET, Access.CONSTRUCT}
    return replace(used, returns=Returns.VALUE, has_result=False) if is_silent else used


def _expectation(draft: Draft, error: Error) -> str:
    """The arguments of `pytest.raises`."""
    if not _is_known(error):
        expected = todo(f"the class of {error.name}")
    else:
        expected = draft.imported(error.origin, error.name) if error.origin else error.name
    if words := max(_PLAIN_WORDS.findall(_NOT_LITERAL.sub("\n", error.message)), key=len, default=""):
        return f"{expected}, match={string(words)}"
    return f"{expected}, match={todo('its message')}" if expected in _CATCH_ALL else expected


def _is_known(error: Error) -> bool:
    return error.origin is not None and is_dotted_name(f"{error.origin or 'builtins'}.{error.name}")


def _imported(draft: Draft, module: str, name: str) -> str:
    return draft.imported(f"{module}.{name.partition('.')[0]}", name)


def _test_name(symbol: Symbol, used: Call) -> str:
    return f"test_{snake_case(symbol.name)}{_SUFFIXES.get(used.access, '')}"


def _function(name: str, draft: Draft, body: list[str]) -> str:
    return "\n".join([f"def {name}({', '.join(draft.fixtures)}):", *indented(body)])
