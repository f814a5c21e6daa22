import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.lint import Lint
from reviewhub.analysis.python.syntax import Outline, descendants, qualified_name, text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.wording import listing

_BINDS_AT_RUN_TIME = re.compile(
    r"globals\(\)(?:\[[^\]\n]*\] *=[^=]|\.update|\.setdefault)|^exec\(", re.MULTILINE
)
_POSTPONES_ANNOTATIONS = re.compile(r"^from __future__ import .*\bannotations\b", re.MULTILINE)
_GIVEN_BY_TOOLS = frozenset({"get_ipython", "get_config", "reveal_type", "__IPYTHON__"})
_RUN_WITH_GIVEN_NAMES = frozenset({"conf.py", "lit.cfg.py", "lit.site.cfg.py", "conanfile.py"})
_FUNCTIONS = frozenset({"function_definition", "lambda"})


@dataclass(frozen=True)
class _Use:
    name: str
    function: str
    line: int
    code: str


@rule("code/undefined-name", Severity.P1)
def undefined_name(scope: Scope) -> Iterator[Problem]:
    """Python code uses a name that nothing defines or imports.

    This includes untouched lines whose import or definition the change removed. There is one finding
    for each function. `# noqa` comments do not silence it.

    **Why it matters:** the line raises `NameError` when it runs, often on a path that no test takes.

    **How to fix it:** import or define the name, or correct its spelling.

    **Stays quiet on:** names that were already undefined; files with a star import or that fill
    `globals()`; annotations that are never evaluated; a closure that runs before a later `del`.
    """
    lint = scope.shared(Lint)
    suspects = [
        (file, head)
        for file, head in scope.written(Language.PYTHON)
        if lint.undefined_names(head) and not _has_hidden_names(head)
    ]
    if not suspects:
        return
    old_uses = {file.path: _uses(file.base, lint) for file in scope.files if file.base}
    moved = {
        (use.name, use.code)
        for file in scope.files
        for use in old_uses.get(file.path, ())
        if use.code in map(str.strip, file.removed_lines)
    }
    for file, head in suspects:
        scope.seconds_left()
        known = {(use.name, use.function) for use in old_uses.get(file.path, ())}
        by_function = defaultdict(list)
        for use in _uses(head, lint):
            is_old = (use.name, use.function) in known or (use.name, use.code) in moved
            if not is_old and not _may_predate(use, file, lint):
                by_function[use.function].append(use)
        for function, uses in by_function.items():
            yield _describe(head, function, uses, scope)


def _has_hidden_names(source: Source) -> bool:
    is_special = paths.is_fixture(source.path) or basename(source.path) in _RUN_WITH_GIVEN_NAMES
    return is_special or bool(_BINDS_AT_RUN_TIME.search(source.text))


def _may_predate(use: _Use, file: ChangedFile, lint: Lint) -> bool:
    """A base that did not parse says nothing about its names, so only new lines can be blamed."""
    return bool(file.base and lint.syntax_errors(file.base)) and use.line not in file.added_lines


def _uses(source: Source, lint: Lint) -> list[_Use]:
    if not (diagnostics := lint.undefined_names(source)):
        return []
    outline = Outline(source)
    postpones_annotations = bool(_POSTPONES_ANNOTATIONS.search(source.text))
    uses = []
    for diagnostic in diagnostics:
        name = diagnostic.message.split("`")[1]
        nodes = outline.around(diagnostic.line, diagnostic.column)
        is_harmless = _is_never_evaluated(nodes, postpones_annotations) or _is_deleted_later(name, nodes)
        if not is_harmless and name not in _GIVEN_BY_TOOLS:
            uses.append(
                _Use(name, qualified_name(nodes), diagnostic.line, source.line(diagnostic.line).strip())
            )
    return uses


def _is_never_evaluated(nodes: list[Node], postpones_annotations: bool) -> bool:
    kinds = [node.type for node in nodes]
    if kinds[-1] == "string_content":  # A type in quotes.
        return True
    if "type" not in kinds:
        return False
    is_local_variable = "function_definition" in kinds and kinds[kinds.index("type") - 1] == "assignment"
    return postpones_annotations or is_local_variable


def _is_deleted_later(name: str, nodes: list[Node]) -> bool:
    """ruff checks a closure as if it ran after the function around it had finished."""
    scopes = [nodes[0], *(node for node in nodes if node.type in _FUNCTIONS)]
    return any(
        text_of(target) == name
        for outer in scopes[:-1]
        for statement in descendants(outer)
        if statement.type == "delete_statement" and statement.start_byte >= scopes[-1].end_byte
        for target in descendants(statement)
    )


def _describe(source: Source, function: str, uses: list[_Use], scope: Scope) -> Problem:
    names = listing(use.name for use in uses)
    is_one = len({use.name for use in uses}) == 1
    verb, pronoun = ("is", "it") if is_one else ("are", "them")
    user = f"`{function}`" if function else f"The top level of `{source.path}`"
    return Problem(
        identity=(scope.base_path(source.path), function),
        title=f"{names} {verb} not defined",
        spots=[Spot(source, use.line) for use in uses],
        what=f"{user} uses {names}, but nothing in reach of that code defines or imports {pronoun}.",
        why="Python raises `NameError` as soon as that code runs.",
        how=f"Import or define {names}, or correct the spelling if something was renamed.",
    )
