import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import listing

_LISTS_PARAMETERS = re.compile(
    r"^[ \t]*(?:(?:Args|Arguments|Parameters):?[ \t\r]*$|[:@]param )", re.MULTILINE
)
_REFERS_ELSEWHERE = re.compile(r"\b(?:see|same (?:\w+ )?as|overrid\w+|wrapper|inherit\w*)\b", re.IGNORECASE)
_DOCUMENTED_ELSEWHERE = re.compile(
    r"override|overload|setter|deprecated|command|\.(?:get|post|put|delete|route)$"
)


@rule("docs/undocumented-parameter", Severity.P3, needs=Needs.WHOLE_FILES)
def undocumented_parameter(scope: Scope) -> Iterator[Problem]:
    """The docstring of a public function, new or with a new signature, leaves out parameters.

    A docstring that lists parameters should list them all. One that lists none counts only for a method
    with several, in a module of entry points. There is one finding for each file.

    **Why it matters:** callers have to read the code to learn what to pass.

    **How to fix it:** describe each parameter in the docstring.

    **Stays quiet on:** functions with no docstring; private functions; overrides; parameters that were
    already left out; copied docstrings and files; a newly ported network;
    tests, examples and scripts.
    """
    by_file: dict[str, list[Hit]] = {}
    for _, group in groupby(
        introduced_code(scope, _detect, where=paths.is_product), attrgetter("path", "line")
    ):
        of_one_function = list(group)
        if not of_one_function[0].is_copied:
            by_file.setdefault(of_one_function[0].path, []).extend(of_one_function)
    for path, hits in by_file.items():
        first = hits[0]
        missing = listing((hit.subject for hit in hits if hit.function == first.function), most=5)
        others = [hit.function for hit in hits if hit.function != first.function]
        yield Problem(
            identity=(scope.base_path(path),),
            title="A docstring leaves out parameters",
            spots=[Spot(hit.side.source, hit.line, hit.end_line, anchor=hit.function) for hit in hits],
            what=f"The docstring of {first.place} does not describe {missing}."
            + (f" Parameters of {listing(others)} are missing too." if others else ""),
            why="Callers have to read the code to learn what to pass.",
            how="Give each one a line: what it means, and which values are allowed.",
        )


def _detect(code: Code) -> Iterator[Hit]:
    # A new model brings the docstrings of its reference code along.
    is_a_port = "/models/" in code.path and code.side.file.base is None and "torch" in code.text
    if is_a_port or code.side.source.says_borrowed:
        return
    for function in code.find("function_definition"):
        docstring = nodes.docstring_of(function)
        if docstring and code.side.shows(function.start_point.row + 1, docstring.end_point.row + 1):
            signature = code.hit(function, "", until=nodes.field(function, "parameters"))
            for name in _left_out(function, text_of(docstring), code):
                yield replace(signature, subject=name, passage=text_of(docstring))


def _left_out(function: Node, docstring: str, code: Code) -> list[str]:
    names = [each.name for each in nodes.parameters_of(function) if not each.name.startswith("_")]
    if not nodes.is_public(function) or any(map(_DOCUMENTED_ELSEWHERE.search, nodes.decorators_of(function))):
        return []
    if not _LISTS_PARAMETERS.search(docstring) and (
        len(names) < 2
        or not _is_a_method_that_users_call(function, code)
        or _REFERS_ELSEWHERE.search(docstring)
    ):
        return []
    if nodes.name_of(function) == "__init__":
        docstring += "".join(text_of(nodes.docstring_of(each)) for each in nodes.definitions_around(function))
    described = set(re.findall(r"\w+", docstring))
    return [name for name in names if name not in described]


def _is_a_method_that_users_call(function: Node, code: Code) -> bool:
    is_method = len(nodes.definitions_around(function)) > 1 and nodes.name_of(function) != "__init__"
    return is_method and paths.holds_entry_points(code.path)
