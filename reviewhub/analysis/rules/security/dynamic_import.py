import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code

_IMPORTERS = frozenset({"importlib.import_module", "__import__", "pkgutil.resolve_name", "pydoc.locate"})
_FROM_OUTSIDE = re.compile(
    r"conf|cfg|settings|\bargs\b|argv|environ|getenv|request|payload|json|yaml|\.r(?:split|partition)\(", re.I
)
_TABLE = re.compile(r"_*[A-Z][A-Z_0-9]*\b|(?:pkgutil\.)?(?:iter_modules|walk_packages)\(")
_STAYS_IN_A_PACKAGE = re.compile(r"""f?["'](?:\w*\.|\{__(?:name|package)__\})""")


@rule("security/dynamic-import", Severity.P2, needs=Needs.WHOLE_FILES)
def dynamic_import(scope: Scope) -> Iterator[Problem]:
    """A module is imported by a name that comes from configuration or input.

    **Why it matters:** importing runs code, so whoever writes the name chooses what runs.

    **How to fix it:** look the name up in a table of allowed ones, or check its prefix.

    **Stays quiet on:** names from a literal table; names under a fixed package; names that are checked
    first; tests.
    """
    clues = ("import_module", "__import__", "resolve_name", "pydoc")
    for hit in introduced_code(scope, _detect, where=paths.is_not_test, clues=clues):
        yield hit.problem(
            title="A module is imported by a name from outside",
            what=f"{hit.place} imports whatever {hit.detail} names.",
            why="Importing runs a module's code, so whoever supplies that name chooses what runs.",
            how=(
                "Allow only known names, or those under your own package, and "
                "refuse others with a clear error."
            ),
        )


def _detect(code: Code) -> Iterator[Hit]:
    for call, name in code.calls:
        if name in _IMPORTERS and (arguments := nodes.arguments_of(call)):
            function = nodes.function_around(call)
            trail = _trail(arguments[0], function or code.root)
            if _comes_from_outside(trail, function) and not _is_confined(trail, call, code):
                yield code.hit(call, name, as_code(text_of(arguments[0])))


def _trail(value: Node, within: Node) -> list[Node]:
    """An expression, then the values of the variables that it is built from."""
    trail, seen = [value], set[str]()
    for step in trail:
        for name in sorted(nodes.names_in(step) - seen):
            seen.add(name)
            trail += nodes.values_given_to(name, within)
    return trail


def _comes_from_outside(trail: list[Node], function: Node | None) -> bool:
    variable = [step for step in trail if not nodes.is_literal(step)]
    names = {name for step in variable for name in nodes.names_in(step)}
    is_given = any(parameter.name in names for parameter in nodes.parameters_of(function))
    if is_given and function and nodes.is_public(function):
        return True
    is_read = (
        is_given
        or "self" in names
        or any(step.type in {"call", "attribute", "subscript"} for step in variable)
    )
    return is_read and any(_FROM_OUTSIDE.search(text_of(step)) for step in variable)


def _is_confined(trail: list[Node], call: Node, code: Code) -> bool:
    texts = [text_of(step) for step in trail]
    names = {name for step in trail for name in nodes.names_in(step)}
    is_from_a_table = any(_TABLE.match(text) for text in texts) or any(
        step.type in {"list", "tuple", "dictionary"} and nodes.is_literal(step) for step in trail
    )
    branches = nodes.inside(nodes.function_around(call) or code.root, *nodes.BRANCHES)
    tests = (nodes.condition_of(branch) for branch in branches if branch.start_byte < call.start_byte)
    is_checked = any(
        names & nodes.names_in(test)
        and re.search(r"\w (?:not )?in _*[A-Z(\[{]|\.startswith\(", text_of(test))
        for test in tests
    )
    return is_from_a_table or is_checked or any(map(_STAYS_IN_A_PACKAGE.match, texts[:2]))
