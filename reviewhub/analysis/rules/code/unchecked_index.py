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

_SEQUENCE_TYPE = re.compile(r"""["']?(?:Optional\[)?(?:\w+\.)?(?:[Ll]ist|Sequence)\b(?!.*Tensor\W*\|)""")
_OF_FIXED_LENGTH = re.compile(r"shape|size|dims?$|stride|range|pair|point|coord|box|^args$|^[a-z]{1,2}$")
_POSITION = re.compile(r"(?:^|[_.])(?:id|idx|index|rank|position)$")
_FIXED_POSITION = re.compile(r"-?\d+")
_INDEX_KINDS = frozenset({"integer", "unary_operator", "identifier", "attribute"})


@rule("code/unchecked-index", Severity.P2, needs=Needs.WHOLE_FILES)
def unchecked_index(scope: Scope) -> Iterator[Problem]:
    """A public function indexes a list that it was given, with no check.

    **Why it matters:** an empty list or a wrong position ends in a bare `IndexError`, far from its cause.

    **How to fix it:** check the length or the range first, and raise an error that names the value.

    **Stays quiet on:** uses after any test of the list or the index; tensors, tuples and mappings; loop
    indices; slices; fixed positions deep in a package;
    private functions, tests, examples and scripts.
    """
    for hit in introduced_code(scope, _detect, where=paths.is_product):
        yield hit.problem(
            title=f"`{hit.subject}` is indexed with no check",
            what=f"{hit.place} reads {hit.detail} without checking that its argument has such an item.",
            why="A list that is empty or too short gives a bare `IndexError`, with no hint of the cause.",
            how=f"Check `len({hit.subject})` first, and raise `ValueError` with what was expected.",
        )


def _detect(code: Code) -> Iterator[Hit]:
    if code.holds_kernels or code.side.source.says_borrowed:
        return
    uses = [use for use in code.find("subscript") if _is_unchecked(use)]
    # Deep in a package, a fixed position is agreed with the few callers. One that is read from data is not.
    at_risk = {nodes.dotted_name(use) for use in uses if _is_read_from_data(nodes.children(use)[1])}
    for use in uses:
        if paths.is_on_the_surface(code.path) or nodes.dotted_name(use) in at_risk:
            yield code.hit(use, text_of(nodes.field(use, "value")), as_code(text_of(use)))


def _is_unchecked(use: Node) -> bool:
    target, *indices = nodes.children(use)
    if target.type != "identifier" or len(indices) != 1 or indices[0].type not in _INDEX_KINDS:
        return False
    function = nodes.function_around(use)
    parameter = next((each for each in nodes.parameters_of(function) if each.name == text_of(target)), None)
    return bool(
        function
        and parameter
        and nodes.is_public(function)
        and not nodes.is_in_a_network_layer(use)
        and _is_a_list(parameter, function)
        and _is_fixed_or_given(indices[0], function)
        and not _is_guarded(use, {parameter.name, text_of(indices[0])}, function)
    )


def _is_read_from_data(index: Node) -> bool:
    return index.type == "attribute" or bool(
        nodes.values_given_to(text_of(index), nodes.function_around(index))
    )


def _is_a_list(parameter: nodes.Parameter, function: Node) -> bool:
    if _OF_FIXED_LENGTH.search(parameter.name) or nodes.values_given_to(parameter.name, function):
        return False
    if text_of(parameter.default) not in {"", "None"}:
        return False  # The default shows callers its form.
    if parameter.annotation:
        return bool(_SEQUENCE_TYPE.match(parameter.annotation))
    used_as_other = rf"\b{parameter.name}(?:\.(?!append|extend|pop|index)\w|\[[^\]]*[,\"'])"
    return not re.search(used_as_other, text_of(function))


def _is_fixed_or_given(index: Node, function: Node) -> bool:
    name = text_of(index)
    if _FIXED_POSITION.fullmatch(name):
        return True
    values = nodes.values_given_to(name, function)
    is_worked_out = any(
        value.type not in {"subscript", "attribute"} or _is_looped_over(value) for value in values
    )
    return bool(_POSITION.search(name)) and not is_worked_out


def _is_looped_over(value: Node) -> bool:
    return value.parent is not None and value.parent.type != "assignment"


def _is_guarded(use: Node, names: set[str], function: Node) -> bool:
    if any(each.type == "try_statement" and nodes.holds(function, each) for each in nodes.ancestors(use)):
        return True
    names = {name for name in names if not _FIXED_POSITION.fullmatch(name)}
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b(?![\[\]])")
    return any(
        test.start_point.row <= use.end_point.row and mention.search(text_of(test))
        for test in _tests(function)
    )


def _tests(function: Node) -> Iterator[Node]:
    for node in nodes.inside(function, *nodes.BRANCHES, "assert_statement", "boolean_operator", "call"):
        if node.type in nodes.BRANCHES:
            yield nodes.condition_of(node) or node
        elif node.type != "call" or re.search(r"^len$|check|valid|verify|ensure", nodes.method_of(node)):
            yield node
