import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.suites import is_a_test, opts_out_of_a_shared_suite
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import listing

_ALWAYS_SKIPS = re.compile(
    r"(?:pytest\.mark|unittest)\.(?:skip\b|skip[iI]f\(\s*True\b|skipUnless\(\s*False\b)"
)
_KEEPS_OUT = re.compile(
    r"pytest\.mark\.(?:(?:avoid|exclude|no|not|skip)_(?:in_|on_|from_)?ci|disabled?|manual|quarantined?)\b"
)
_IS_TRACKED = re.compile(
    r"/(?:issues?|pull|browse)/\w|(?:#|\bgh-|\bissue )\d{2,}|\bre-?enable\b.*\b(?:after|once|when)\b", re.I
)


@rule("tests/disabled", Severity.P2)
def disabled_test(scope: Scope) -> Iterator[Problem]:
    """A test is skipped unconditionally.

    There is one finding for the whole change.

    **Why it matters:** it never runs again, and nobody notices when what it covers breaks.

    **How to fix it:** mend or delete it. For a known bug, use `xfail(strict=True)`.

    **Stays quiet on:** skips with a condition, or inside an `if` or `except`; a subclass that opts out of
    inherited tests; skips that were already there, or come with a copied test; a test that a mark already
    kept out of CI; a quarantine, whose reason or comment names an issue or says when to re-enable the test.
    """
    skips = introduced_code(scope, _detect, where=paths.holds_tests, clues=("skip", "mark"))
    if hits := [hit for hit in skips if not _IS_TRACKED.search(hit.passage) and not hit.is_copied]:
        names = listing(hit.function or hit.path for hit in hits)
        is_one = len({(hit.path, hit.function) for hit in hits}) == 1
        yield Problem(
            title="A test is switched off" if is_one else "Tests are switched off",
            spots=[Spot(hit.side.source, hit.line, hit.end_line, anchor=hit.function) for hit in hits],
            what=f"{names} {'is' if is_one else 'are'} skipped on every machine, with no condition.",
            why="A skipped test never runs, so nobody will notice when the behaviour that it covers breaks.",
            how=(
                "Mend or delete it. Use `skipif` for a missing requirement, "
                "`xfail(strict=True)` for a known bug, or link the issue that will bring it back."
            ),
        )


def _detect(code: Code) -> Iterator[Hit]:
    for decorator in code.find("decorator"):
        definition = nodes.field(decorator.parent, "definition") or decorator
        mark = code.full_name(decorator.named_child(0))
        skips = _ALWAYS_SKIPS.match(mark) or (
            code.side.source is code.side.file.base and _KEEPS_OUT.match(mark)
        )
        if skips and not opts_out_of_a_shared_suite(definition):
            yield replace(_hit(decorator, code), function=nodes.dotted_name(definition))
    for statement in code.find("expression_statement"):
        if _skips_all_after_it(statement, code):
            yield _hit(statement, code)


def _hit(skip: Node, code: Code) -> Hit:
    return replace(code.hit(skip, "skip"), passage=_explanation(skip, code))


def _explanation(skip: Node, code: Code) -> str:
    """The skip and the constants that it names, each with its comments."""
    names = nodes.names_in(skip)
    constants = (
        statement
        for statement in nodes.children(code.root)
        if any(text_of(nodes.field(part, "left")) in names for part in nodes.children(statement))
    )
    lines = code.side.source.lines
    passages = []
    for node in (skip, *constants):
        start = node.start_point.row
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        passages += lines[start : node.end_point.row + 1]
    return "\n".join(passages)


def _skips_all_after_it(statement: Node, code: Code) -> bool:
    value = statement.named_child(0)
    if text_of(nodes.field(value, "left")) == "pytestmark":
        marks = nodes.field(value, "right")
        each = nodes.children(marks) if marks and marks.type == "list" else [marks]
        return statement.parent == code.root and any(
            _ALWAYS_SKIPS.match(code.full_name(mark)) for mark in each
        )
    if code.full_name(nodes.field(value, "function")) not in {"pytest.skip", "self.skipTest"}:
        return False
    if (function := nodes.function_around(statement)) is None:
        return statement.start_point.column == 0
    is_first = nodes.body_of(function)[:1] == [statement]
    return is_first and is_a_test(function) and not opts_out_of_a_shared_suite(function)
