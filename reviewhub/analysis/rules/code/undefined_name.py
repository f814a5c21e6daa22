import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.lint import Lint
from reviewhub.analysis.python.names import UndefinedUse, undefined_uses
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.wording import listing

_BINDS_AT_RUN_TIME = re.compile(
    r"globals\(\)(?:\[[^\]\n]{1,200}\] *=[^=]|\.update|\.setdefault)|^exec\(", re.MULTILINE
)
_RUN_WITH_GIVEN_NAMES = frozenset({"conf.py", "lit.cfg.py", "lit.site.cfg.py"})


@rule("code/undefined-name", Severity.P1, needs=Needs.WHOLE_FILES)
def undefined_name(scope: Scope) -> Iterator[Problem]:
    """Python code uses a name that nothing defines or imports.

    This includes untouched lines whose import or definition the change removed. There is one finding
    for each function. `# noqa` comments do not silence it, except `# noqa: F821` on an annotation in code
    that needs Python 3.14, where it raises nothing.

    **Why it matters:** the line raises `NameError` when it runs, often on a path that no test takes.

    **How to fix it:** import or define the name, or correct its spelling.

    **Stays quiet on:** names that were already undefined; files with a star import or that fill
    `globals()`; annotations that are never evaluated; a closure that runs before a later `del`; branches
    for Python 2.
    """
    for file, head in scope.written(Language.PYTHON):
        if not scope.shared(Lint).undefined_names(head) or _has_hidden_names(head):
            continue
        by_function = defaultdict(list)
        for use in _new_uses(file, head, scope):
            by_function[use.function].append(use)
        for function, uses in by_function.items():
            yield _describe(head, function, uses, scope)


def _has_hidden_names(source: Source) -> bool:
    is_special = paths.is_fixture(source.path) or basename(source.path) in _RUN_WITH_GIVEN_NAMES
    return is_special or bool(_BINDS_AT_RUN_TIME.search(source.text))


def _new_uses(file: ChangedFile, head: Source, scope: Scope) -> Iterator[UndefinedUse]:
    known = {(use.name, use.function) for use in undefined_uses(file.base, scope)} if file.base else set()
    # A base that did not parse says nothing about its names, so only new lines can be blamed.
    base_is_unknown = file.base and scope.shared(Lint).syntax_errors(file.base)
    for use in undefined_uses(head, scope):
        is_old = (use.name, use.function) in known or (use.name, use.code) in scope.shared(_removed_uses)
        if not is_old and (use.line in file.added_lines or not base_is_unknown):
            yield use


def _removed_uses(scope: Scope) -> set[tuple[str, str]]:
    """Lines that were already broken where they stood, and may have moved."""
    uses: set[tuple[str, str]] = set()
    for file in scope.files:
        if file.base:
            removed = {text.strip() for text in file.removed_lines}
            uses.update(
                (use.name, use.code) for use in undefined_uses(file.base, scope) if use.code in removed
            )
    return uses


def _describe(source: Source, function: str, uses: list[UndefinedUse], scope: Scope) -> Problem:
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
