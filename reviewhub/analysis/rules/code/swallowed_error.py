from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit, Side
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, code_of, introduced_code
from reviewhub.analysis.python.handlers import Handler, handlers_in
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope


@rule("code/swallowed-error", Severity.P2, needs=Needs.WHOLE_FILES)
def swallowed_error(scope: Scope) -> Iterator[Problem]:
    """A handler catches every error and drops it.

    **Why it matters:** a typo or a real fault there goes unseen, and shows up later as a wrong result.

    **How to fix it:** catch only the errors that you expect, or log the error before going on.

    **Stays quiet on:** handlers that raise, log or keep the error, or get the value in another way;
    clean-up and finalizers; optional imports; probes such as `is_available`; polling; logging, captions
    and statistics; steps that a comment calls best-effort or a fallback; queries of a device; a line
    that waives a linter's rule on broad handlers, outside benchmarks; copies of a handler that the
    project has, and one that moves into a helper; tests and examples.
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
        if _swallows(handler) and not (
            handler.expects_failure or _is_incidental(handler) or _was_extracted(handler)
        ):
            yield handler.hit()


def _swallows(handler: Handler) -> bool:
    return handler.is_broad and handler.drops_the_error


def _is_incidental(handler: Handler) -> bool:
    is_harmless = handler.only_takes_statistics or handler.only_words_a_caption or handler.answers_no
    is_meant = handler.only_asks_the_device or handler.is_waived
    return (is_harmless or is_meant) and not paths.is_benchmark(handler.code.path)


def _was_extracted(handler: Handler) -> bool:
    """It is in a new helper, whose caller has just lost a handler with the same fallback."""
    code, file = handler.code, handler.code.side.file
    helper = nodes.name_of(nodes.function_around(handler.node))
    if not helper or file.base is None or f"def {helper}(" in file.base.text:
        return False
    callers = {nodes.dotted_name(call) for call in code.find("call") if nodes.method_of(call) == helper}
    callers -= {nodes.dotted_name(kept.node) for kept in handlers_in(code) if kept.is_broad}
    return any(
        nodes.dotted_name(old.node) in callers and old.stand_in == handler.stand_in and _swallows(old)
        for old in handlers_in(code_of(Side(code.side.scope, file, file.base)))
    )


def _is_relied_on(path: str) -> bool:
    return not paths.is_test(path) and not paths.is_example(path)
