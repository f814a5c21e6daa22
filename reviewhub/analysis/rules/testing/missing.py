import re
from collections import Counter
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.detectors.catalogues import joins_an_untested_catalogue
from reviewhub.analysis.detectors.new_code import new_code
from reviewhub.analysis.detectors.new_logic import new_logic
from reviewhub.analysis.paths import CODE, Language
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import listing

MODEST = 30
SUBSTANTIAL = 100
SEVERAL_MODULES = 3

_INLINE_TEST = re.compile(r"^\+[ \t]*(?:#\[(?:\w+::)?test\b|def test_)", re.MULTILINE)


@rule("tests/missing", Severity.P1)
def missing_tests(scope: Scope) -> Iterator[Problem]:
    """The change adds substantial new behaviour and touches no test.

    It is P1 from 100 new lines of code, and P2 from 30. An edited line counts only by the share of its
    words that are new, and a file by no more than it grows. Python must also gain as many steps of logic:
    branches, loops, and statements that do more than to log or pass a value on. Glue has few steps, so
    100 lines with 30 steps are P1 too when three or more new modules hold logic.

    **Why it matters:** nothing shows that the new behaviour works, or will notice when it stops.

    **How to fix it:** add a test that fails without the change.

    **Stays quiet on:** small fixes; docs, comments and imports; data written as code; moved, rewritten and
    deleted code; reverts; a modest new module in a subfolder of ten or more that have almost no tests of
    their own; examples, benchmarks and scripts; any change that adds to a test.
    """
    if any(
        (paths.is_test(diff.path) and diff.added and paths.language_of(diff.path) is not Language.PROSE)
        or (paths.language_of(diff.path) in CODE and _INLINE_TEST.search(diff.patch))
        for diff in scope.change.files
    ):
        return
    sizes = new_code(scope, at_least=MODEST)
    if MODEST <= (amount := new_logic(scope, sizes)) < SUBSTANTIAL:
        sizes -= Counter({path: sizes[path] for path in sizes if joins_an_untested_catalogue(path, scope)})
        amount = new_logic(scope, sizes)
    if amount < MODEST:
        return
    largest = [path for path, _ in sizes.most_common()]
    yield Problem(
        title="New code comes with no test",
        what=f"No test is touched, yet about {sizes.total():,} lines of code are new in {listing(largest)}.",
        why="Nothing shows that the new behaviour works, or will notice if a later change breaks it.",
        how=(
            f"Add a test that fails without this change, starting with `{largest[0]}`. "
            "If it cannot be tested automatically, say in the description how you checked it."
        ),
        is_minor=amount < SUBSTANTIAL and not _is_a_new_component(scope, sizes),
    )


def _is_a_new_component(scope: Scope, sizes: Counter[str]) -> bool:
    """No existing test can know modules that are new, however plain each one is."""
    new = [file.path for file in scope.files if file.base is None and file.path in sizes]
    with_logic = sum(bool(new_logic(scope, Counter({path: sizes[path]}))) for path in new)
    return sizes.total() >= SUBSTANTIAL and with_logic >= SEVERAL_MODULES
