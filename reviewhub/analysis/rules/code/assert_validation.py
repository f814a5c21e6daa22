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
from reviewhub.analysis.wording import listing

_NARROWS_A_TYPE = re.compile(r"\bisinstance\(|\bis (?:not )?None\b|^[\w.]+(?: and [\w.]+)*$")
_ABOUT_A_TENSOR = re.compile(
    r"\.(?:shape|ndim|dtype|device|is_cuda|(?:dim|size|stride|numel|is_contiguous)\()"
)


@rule("code/assert-validation", Severity.P2, needs=Needs.WHOLE_FILES)
def assert_validation(scope: Scope) -> Iterator[Problem]:
    """A public function checks its caller's input with `assert`.

    **Why it matters:** `python -O` removes asserts, and callers expect `ValueError` or `TypeError`.

    **How to fix it:** write `if not ...: raise ValueError(...)`, and say what was given.

    **Stays quiet on:** private functions; modules deep in a package, unless they hold entry points; files
    adapted from another project; kernels, network layers and tensor shapes; narrowing a type; invariants
    of an object's own state or of values worked out inside; tests, examples, recipes and scripts.
    """
    for hit in introduced_code(scope, _detect, where=_has_outside_callers, clues=("assert",)):
        yield hit.problem(
            title="An assert checks the caller's input",
            what=f"{hit.place} is public, and checks {hit.detail} with `assert`.",
            why="Under `python -O` the check disappears. Otherwise bad input looks like a bug in this code.",
            how=f"Use an `if`, and raise `ValueError` with a message that says what {hit.detail} should be.",
        )


def _has_outside_callers(path: str) -> bool:
    """A recipe or a notebook is run or copied, and offers no API."""
    return paths.is_on_the_surface(path) and not paths.is_example(path)


def _detect(code: Code) -> Iterator[Hit]:
    if code.holds_kernels or code.side.source.says_borrowed:
        return
    for statement in code.find("assert_statement"):
        function = nodes.function_around(statement)
        is_api = function and nodes.is_public(function) and not nodes.is_in_a_network_layer(statement)
        if function and is_api and (checked := _checked_inputs(statement, function)):
            yield code.hit(statement, "assert", listing(sorted(checked)))


def _checked_inputs(statement: Node, function: Node) -> set[str]:
    test, *message = nodes.children(statement)
    if _ABOUT_A_TENSOR.search(text_of(test)) or (not message and _NARROWS_A_TYPE.search(text_of(test))):
        return set()
    read = nodes.names_in(test)
    # The fields of an object that is passed in were set by the code that made it.
    direct = {text_of(name) for name in nodes.inside(test, "identifier") if _is_read_whole(name)}
    parameters = direct & {parameter.name for parameter in nodes.parameters_of(function)}
    is_computed = any(
        value.start_byte < statement.start_byte
        for name in read
        for value in nodes.values_given_to(name, function)
    )
    return set() if is_computed else parameters


def _is_read_whole(name: Node) -> bool:
    parent = name.parent
    owner = parent.parent if parent else None
    if parent and parent.type == "attribute":
        return nodes.field(parent, "object") == name and owner is not None and owner.type == "call"
    return not (owner and owner.type == "call" and nodes.method_of(owner) in {"getattr", "hasattr"})
