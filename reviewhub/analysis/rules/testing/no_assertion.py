import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.suites import is_a_test, opts_out_of_a_shared_suite
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code

_THROWN_AWAY = "comparison"
_ONLY_COMPARES = re.compile(
    r"(?:torch|numpy|math)\.(?:allclose|isclose|equal|array_equal)|.*\.called_(?:once_?)?(?:with)?"
)
_SWALLOWS_FAILURES = re.compile(
    r"except(?: (?:AssertionError|Exception)(?: as \w+)?)?:\s*(?:pass|print\(.*\))"
)
_MAY_CHECK = re.compile(
    r"assert|raises|warns|fail|check|verify|expect|valid|compare|test|skip|benchmark", re.I
)
_MEANS_NO_ERROR = re.compile(
    r"smoke|(?:no|not|n't|without)[\w ]{0,20}(?:raise|error|crash|exception|throw|hang)|import", re.I
)


@rule("tests/no-assertion", Severity.P2, needs=Needs.WHOLE_FILES)
def no_assertion(scope: Scope) -> Iterator[Problem]:
    """A test checks nothing, or throws a comparison away.

    **Why it matters:** it passes whatever the code does, and still looks like coverage.

    **How to fix it:** assert the result that the test is named after.

    **Stays quiet on:** a helper that may assert; `raises` and `warns`; tests whose point is that a call
    does not raise; fixtures.
    """
    for hit in introduced_code(scope, _detect, where=paths.holds_tests):
        is_comparison = hit.subject == _THROWN_AWAY
        yield hit.problem(
            title="A comparison's result is thrown away" if is_comparison else "A test checks nothing",
            what=f"{hit.place} {hit.detail}.",
            why="The test passes whether or not the code is right, yet it looks like coverage.",
            how=(
                "Write `assert condition, message` with no brackets, or call a mock's `assert_...()` method."
                if is_comparison
                else "Assert the result that the test is named after, or delete the test."
            ),
        )


def _detect(code: Code) -> Iterator[Hit]:
    thrown_away = [
        code.hit(statement, _THROWN_AWAY, f"works out {as_code(text_of(statement))}, but never checks it")
        for statement in (*code.find("expression_statement"), *code.find("assert_statement"))
        if _is_thrown_away(statement, code)
    ]
    yield from thrown_away
    for function in code.find("function_definition"):
        is_reported = any(hit.function == nodes.dotted_name(function) for hit in thrown_away)
        if not is_reported and is_a_test(function) and (flaw := _flaw(function, code)):
            yield code.hit(function, "test", flaw, until=nodes.field(function, "parameters"))


def _is_thrown_away(statement: Node, code: Code) -> bool:
    value = nodes.first_child(statement) or statement
    if statement.type == "assert_statement":
        return value.type == "tuple" and len(nodes.children(value)) == 2
    is_never_called = value.type == "attribute" and text_of(nodes.field(value, "attribute")).startswith(
        "assert_"
    )
    is_comparison = (
        is_never_called
        or value.type == "comparison_operator"
        or (value.type == "call" and _ONLY_COMPARES.fullmatch(code.full_name(nodes.field(value, "function"))))
    )
    # Inside `with raises(...)` or `try`, making the comparison is the test.
    return bool(is_comparison) and not any(
        each.type == "try_statement"
        or (each.type == "with_statement" and _MAY_CHECK.search(text_of(each.named_child(0))))
        for each in nodes.ancestors(statement)
    )


def _flaw(function: Node, code: Code) -> str | None:
    if opts_out_of_a_shared_suite(function):
        return None
    body = nodes.body_of(function)
    if all(
        re.fullmatch(r"pass|\.\.\.|assert (?:True|1)\b.*|return", text_of(each), re.DOTALL) for each in body
    ):
        return "is empty, or asserts only what is always true"
    asserts = nodes.inside(function, "assert_statement", "raise_statement")
    if asserts and all(map(_is_caught, asserts)) and len(body) == 1:
        return "catches the failure of its own asserts"
    if asserts or _MEANS_NO_ERROR.search(text_of(function)):
        return None
    calls = [call for statement in body for call in nodes.inside(statement, "call")]
    if any(_may_check(call, code) for call in calls) or _ends_in_an_action(body[-1]):
        return None
    return "runs code, but asserts nothing about the result"


def _may_check(call: Node, code: Code) -> bool:
    callee = nodes.field(call, "function")
    name = code.full_name(callee)
    is_own_helper = name.startswith((".", "self.", "super(")) or name in code.facts.defined
    return (
        is_own_helper or bool(_MAY_CHECK.search(name)) or (callee is not None and nodes.is_parameter(callee))
    )


def _ends_in_an_action(statement: Node) -> bool:
    """A last call whose result nobody wants is there to show that it works."""
    last = nodes.inside(statement, "expression_statement", "return_statement")[-1:]
    return any(not re.match(r"print\(|logg\w+\.|[\w, ]+ = |return\b", text_of(each)) for each in last)


def _is_caught(check: Node) -> bool:
    attempt = next((each for each in nodes.ancestors(check) if each.type == "try_statement"), None)
    handlers = (each for each in nodes.children(attempt) if each.type == "except_clause")
    return any(
        _SWALLOWS_FAILURES.fullmatch(text_of(each)) and each.start_byte > check.start_byte
        for each in handlers
    )
