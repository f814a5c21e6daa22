import re
import sys
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import parse, text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.analysis.wording import count, listing

_IMPORT = re.compile(r"(?:import|from)\s+(\.|\w+)")
_FIRST_DEFINITION = re.compile(r"^(?:def|class|async def) ", re.MULTILINE)
# Modules that Python gained or lost after 3.11, so that the answer does not depend on our own version.
_STANDARD = sys.stdlib_module_names | {"annotationlib", "compression", "cgi", "distutils", "imp", "telnetlib"}


@rule("style/import-order", Severity.P3, needs=Needs.WHOLE_FILES)
def import_order(scope: Scope) -> Iterator[Problem]:
    """The standard library is imported after other packages.

    There is one finding for the whole change. Order within a group is left to the project's own tools.

    **Why it matters:** readers and sorting tools expect the standard library first, as PEP 8 has it.

    **How to fix it:** run `ruff check --select I --fix`, or isort.

    **Stays quiet on:** files that were already out of order; imports that other code keeps apart.
    """
    spots = [
        Spot(head, line, anchor="")
        for file, head in scope.written(Language.PYTHON)
        if any(map(_IMPORT.match, file.added_lines.values())) and not paths.is_fixture(file.path)
        if (line := _first_misplaced(head)) and not (file.base and _first_misplaced(file.base))
    ]
    if spots:
        yield Problem(
            title=f"Imports are out of order in {count(len(spots), 'file')}",
            spots=spots,
            what=(
                f"The standard library comes after other packages in {listing(s.source.path for s in spots)}."
            ),
            why=(
                "Readers look for it first, and a sorting tool will move these "
                "lines in somebody else's change."
            ),
            how=(
                "Put it first, then other packages, then the project's own. "
                "`ruff check --select I --fix` does so."
            ),
        )


def _first_misplaced(source: Source) -> int | None:
    follows_other_package = False
    opening = _FIRST_DEFINITION.split(source.text, maxsplit=1)[0]
    for statement in nodes.children(parse(opening)):
        found = _IMPORT.match(text_of(statement))
        if found and found[1] in _STANDARD and follows_other_package:
            return statement.start_point.row + 1
        follows_other_package = found is not None and found[1] not in _STANDARD
    return None
