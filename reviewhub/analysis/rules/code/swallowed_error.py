from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.handlers import handlers_in
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope


@rule("code/swallowed-error", Severity.P2, needs=Needs.WHOLE_FILES)
def swallowed_error(scope: Scope) -> Iterator[Problem]:
    """A handler catches every error and drops it.

    **Why it matters:** a typo or a real fault there goes unseen, and shows up later as a wrong result.

    **How to fix it:** catch only the errors that you expect, or log the error before going on.

    **Stays quiet on:** handlers that raise, log or keep the error, or get the value in another way;
    clean-up and finalizers; optional imports; probes such as `is_available`; polling; logging and
    statistics; steps that a comment calls best-effort or a fallback; copies of a handler that the
    project has; tests and examples.
    """
    for hit in introduced_code(scope, _detect, where=_is_relied_on, clues=("except", "suppress")):
        if hit.is_copied:
            continue
        yield hit.problem(
            title="Every error is caught and dropped",
            what=f"{hit.place} catches any exception and {hit.detail}, without logging or raising it.",
            why="Even a typo in the guarded code will pass unseen, and the result will just be wrong.",
            how="Name the exceptions that you expect. If any may occur, log it with `logger.exception(...)`.",
        )


def _detect(code: Code) -> Iterator[Hit]:
    for handler in handlers_in(code):
        is_incidental = handler.only_takes_statistics and not paths.is_benchmark(code.path)
        if handler.is_broad and handler.drops_the_error and not (handler.expects_failure or is_incidental):
            yield handler.hit()


def _is_relied_on(path: str) -> bool:
    return not paths.is_test(path) and not paths.is_example(path)
