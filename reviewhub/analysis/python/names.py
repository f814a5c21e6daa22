"""Sifts the names that ruff calls undefined down to those that would really raise `NameError`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reviewhub.analysis.python.lint import Lint
from reviewhub.analysis.python.nodes import FUNCTIONS, LOOPS, holds
from reviewhub.analysis.python.syntax import Surroundings, descendants, qualified_name, text_of
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

_POSTPONES_ANNOTATIONS = re.compile(r"^from __future__ import .*\bannotations\b", re.MULTILINE)
_WAIVED = re.compile(r"# *noqa:[\w ,]*\bF821\b")
# Only Python 3.14 and later have this module, so older ones never get past its import.
_NEEDS_ANNOTATIONLIB = re.compile(
    r"^(?:from|import) annotationlib\b"
    r"|^try:\n +(?:from|import) annotationlib\b.*\nexcept\b.*\n +(?:raise\b|pytest\.skip\()",
    re.MULTILINE,
)
_REQUIRED_PYTHON = re.compile(r"""^requires-python *= *["'][>~=]= *3\.(\d{1,3})""", re.MULTILINE)
_GIVEN_BY_TOOLS = frozenset({"get_ipython", "get_config", "reveal_type", "__IPYTHON__"})
_PYTHON_2_BUILTINS = frozenset({"basestring", "file", "long", "raw_input", "unichr", "unicode", "xrange"})
_CONDITIONS = frozenset({"if_statement", "conditional_expression"})


@dataclass(frozen=True)
class UndefinedUse:
    name: str
    function: str  # Empty at the top of the module.
    line: int
    code: str


def undefined_uses(source: Source, scope: Scope) -> Iterator[UndefinedUse]:
    if not (diagnostics := scope.shared(Lint).undefined_names(source)):
        return
    surroundings = Surroundings(source)
    rebindings = _rebindings(surroundings.root)
    postpones_annotations = bool(_POSTPONES_ANNOTATIONS.search(source.text))
    is_lazy = bool(_NEEDS_ANNOTATIONLIB.search(source.text)) or scope.shared(_has_lazy_annotations)
    for diagnostic in diagnostics:
        scope.seconds_left()
        name = diagnostic.message.split("`")[1]
        nodes = surroundings.at(diagnostic.line, diagnostic.column)
        code = source.line(diagnostic.line).strip()
        is_forward_reference = is_lazy and bool(_WAIVED.search(code))
        if not (
            _comes_from_outside(name, nodes)
            or _is_never_evaluated(nodes, postpones_annotations or is_forward_reference)
            or any(_may_be_bound_in_time(statement, nodes) for statement in rebindings[name])
        ):
            yield UndefinedUse(name, qualified_name(nodes), diagnostic.line, code)


def _has_lazy_annotations(scope: Scope) -> bool:
    """Python has them from 3.14. The base decides, so that a change cannot excuse itself."""
    settings = scope.read_one("pyproject.toml", scope.base_tree, may_be_data=True)
    return settings is not None and any(int(minor) >= 14 for minor in _REQUIRED_PYTHON.findall(settings.text))


def _comes_from_outside(name: str, nodes: list[Node]) -> bool:
    if name in _PYTHON_2_BUILTINS:
        conditions = (node for node in nodes if node.type in _CONDITIONS)
        return any(re.search(r"PY[23]|version", text_of(node)[:200]) for node in conditions)
    return name in _GIVEN_BY_TOOLS


def _is_never_evaluated(nodes: list[Node], postpones_annotations: bool) -> bool:
    kinds = [node.type for node in nodes]
    if kinds[-1] == "string_content":  # A type in quotes.
        return True
    if "type" not in kinds:
        return False
    is_local_variable = "function_definition" in kinds and kinds[kinds.index("type") - 1] == "assignment"
    return postpones_annotations or is_local_variable


def _rebindings(root: Node) -> dict[str, list[Node]]:
    """The assignments, `del` and `nonlocal` statements that name each variable."""
    statements = defaultdict(list)
    for node in descendants(root):
        if node.type in {"assignment", "delete_statement", "nonlocal_statement"}:
            for target in descendants(node.child_by_field_name("left") or node):
                if target.type == "identifier":
                    statements[text_of(target)].append(node)
    return statements


def _may_be_bound_in_time(statement: Node, use: list[Node]) -> bool:
    """ruff reads a function once from the top, and a closure only after the code around it."""
    functions = [node for node in use if node.type in FUNCTIONS]
    match statement.type:
        case "delete_statement" if functions:
            around_closure = functions[0] if len(functions) > 1 else use[0]
            return functions[-1].end_byte <= statement.start_byte < around_closure.end_byte
        case "nonlocal_statement" if functions:
            return holds(functions[0], statement)
        case "assignment":
            # An earlier pass of a loop can bind a name that only later passes use.
            loops = [node for node in use if node.type in LOOPS and holds(node, statement)]
            return any(node.type in _CONDITIONS and holds(loop, node) for loop in loops for node in use)
    return False
