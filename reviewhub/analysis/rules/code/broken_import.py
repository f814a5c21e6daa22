from collections import defaultdict
from collections.abc import Iterator, Sequence

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.breakage import BrokenImport, broken_imports
from reviewhub.analysis.python.exports import exports_of
from reviewhub.analysis.python.facts import Timing
from reviewhub.analysis.python.resolver import facts_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import listing


@rule("code/broken-import", Severity.P0, needs=Needs.REPOSITORY)
def broken_import(scope: Scope) -> Iterator[Problem]:
    """An import asks for a module or name that the project does not have.

    This covers new imports, and files outside the diff that still import what the change removed,
    or use it as `module.name`.
    There is one finding for each missing module or name. It is P1 when only tests, examples, scripts
    or imports inside a function or an `if` are hit. A public export that goes raises an open question.

    **Why it matters:** Python stops at the import, and so does everything that imports that file.

    **How to fix it:** restore or add what is missing, or update the import.

    **Stays quiet on:** installed packages; imports guarded by `try` or `TYPE_CHECKING`; compiled and
    build-generated modules; names that a star import or a module's `__getattr__` may supply; imports
    that were already broken.
    """
    scope.questions.extend(_doubts(scope))
    by_target = defaultdict(list)
    for broken in broken_imports(scope):
        by_target[broken.gap.module, broken.gap.name or ""].append(broken)
    for identity, group in by_target.items():
        yield _describe(identity, sorted(group, key=_worst_first), scope)


def _doubts(scope: Scope) -> Iterator[str]:
    """Importers in other projects cannot be seen from here."""
    for file, head in scope.written(Language.PYTHON):
        if before := exports_of(file.base):
            facts = facts_of(head)
            gone = [name for name in before if name not in facts.names]
            if gone and not facts.makes_names and not facts.star_imports:
                yield f"Do other projects import {listing(gone)}, which `{file.path}` no longer exports?"


def _stops_the_program(broken: BrokenImport) -> bool:
    importer = broken.importer
    return (
        broken.statement.timing is Timing.ON_LOAD
        and importer.language is Language.PYTHON
        and paths.is_product(importer.path)
        and not facts_of(importer).holds_tests
    )


def _worst_first(broken: BrokenImport) -> tuple[bool, str, int]:
    return not _stops_the_program(broken), broken.importer.path, broken.statement.line


def _describe(identity: tuple[str, str], group: Sequence[BrokenImport], scope: Scope) -> Problem:
    first = group[0]
    gap = first.gap
    importers = listing(broken.importer.path for broken in group)
    target = f"`{gap.name}` from `{gap.module}`" if gap.name else f"the module `{gap.module}`"
    if first.was_removed:
        verb = "used" if first.is_attribute else "imported"
        title = f"`{gap.name or gap.module}` is gone but still {verb}"
        what = f"This change removes {target}, but it is still {verb} by {importers}."
        how = _repair_of_removal(first, scope)
    else:
        title = f"`{gap.name or gap.module}` is imported but does not exist"
        absence = (
            f"`{gap.path}` has no such name" if gap.name else f"there is no `{gap.path}.py` or `{gap.path}/`"
        )
        what = f"This change imports {target} in {importers}, but {absence}."
        how = (
            f"Check the spelling, and that the code for `{gap.leaf}` is committed. "
            "If another pull request adds it, merge that one first and rebase."
        )
    return Problem(
        identity=identity,
        title=title,
        spots=[Spot(broken.importer, broken.statement.line, anchor=gap.leaf) for broken in group],
        what=what,
        why=_consequence(first),
        how=how,
        is_minor=not _stops_the_program(first),
    )


def _repair_of_removal(broken: BrokenImport, scope: Scope) -> str:
    for diff in scope.change.files:
        if diff.old_path == f"{broken.gap.path}.py":
            return f"The module is now `{diff.path}`. Import it from there."
    return f"Update or remove each use of `{broken.gap.leaf}`, or keep it available under its old name."


def _consequence(broken: BrokenImport) -> str:
    error = "ImportError" if broken.gap.name else "ModuleNotFoundError"
    error = "AttributeError" if broken.is_attribute else error
    path = broken.importer.path
    if _stops_the_program(broken):
        return f"Loading `{path}` raises `{error}`, so nothing that depends on it can start."
    return f"`{path}` raises `{error}` as soon as it reaches that line."
