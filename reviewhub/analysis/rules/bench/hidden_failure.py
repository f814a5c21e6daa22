import re
from collections.abc import Iterator
from posixpath import basename

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.paths import Language
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.handlers import Handler, handlers_in
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope

_SCORE = r"\w*(?:score|acc|correct|reward|metric|f1|latenc|throughput|pred)\w*"
_MAKES_UP_A_SCORE = re.compile(rf"""{_SCORE}["'\]]*(?: = |\.append\()(?:-?[\d.]+|False|""|'')\)?$""", re.I)
_ABOUT_RESULTS = re.compile(
    r"sample|example|item|row|score|metric|pred|answer|result|output|response|request|data|frame|image|audio"
    r"|generate|judge|bench|measure|load|read|parse|extract|run|compute|infer|complet",
    re.IGNORECASE,
)
_COLLECTS_A_SCORE = re.compile(
    rf"{_SCORE}(?:\.append\(| \+= )|\b(?:score|judge|evaluate|generate|predict)\w*\("
)
_IGNORES_THE_EXIT_STATUS = compile_pattern(
    r"^\s*(?:\w+=\S* )*(?:python3?|torchrun|accelerate) [^-].*\|\| *true\b"
)
_RECORDS_THE_FAILURE = re.compile(r"status|fail|error|invalid|skipped|success", re.IGNORECASE)
_BESIDE_THE_POINT = re.compile(
    r"(?:\b|_)(?:git|version|hostname|nvidia.smi|nvml\w*|psutil|environ|device_(?:name|count)|plot|tqdm|monitor|json_default|table)(?:\b|_)",
    re.I,
)


@rule("bench/hidden-failure", Severity.P0, needs=Needs.WHOLE_FILES, outranks=("code/swallowed-error",))
def hidden_failure(scope: Scope) -> Iterator[Problem]:
    """Benchmark or evaluation code turns a failure into a silent skip, a default or a score.

    **Why it matters:** the run finishes and its figures look real, though they measure something else.

    **How to fix it:** let the error stop the run, or give the sample a failed status and report the count.

    **Stays quiet on:** handlers that raise or record the failure, or work the value out in another way;
    clean-up; optional imports; polling; looking up facts about the machine.
    """
    in_python = introduced_code(scope, _in_python, where=paths.is_benchmark, clues=("except", "suppress"))
    for hit in (*in_python, *introduced(scope, _in_shell, Language.SHELL, where=paths.is_benchmark)):
        yield hit.problem(
            title="A benchmark hides a failure",
            what=f"On an error, {hit.place} {hit.detail}, and nothing in the results says so.",
            why=(
                "The run finishes and its figures look real, though failed samples were dropped or filled in."
            ),
            how=(
                "Let the error stop the run, or save a failed status for the "
                "sample and report how many failed."
            ),
        )


def _in_shell(side: Side) -> Iterator[Hit]:
    for number, match in side.matches(_IGNORES_THE_EXIT_STATUS):
        if not _BESIDE_THE_POINT.search(match.group()):
            yield side.hit(number, "ignored", "carries on because of `|| true`")


def _in_python(code: Code) -> Iterator[Hit]:
    for handler in handlers_in(code):
        if _hides_a_failure(handler) and not handler.expects_failure and not _is_incidental(handler):
            yield handler.hit()


def _hides_a_failure(handler: Handler) -> bool:
    statements = [text_of(each) for each in handler.body]
    recorded = (text for text in statements if not text.startswith(("print(", "log")))
    if handler.raises or any(map(_RECORDS_THE_FAILURE.search, recorded)):
        return False
    gives_up = handler.is_broad and handler.drops_the_error
    return gives_up or _drops_a_sample(handler) or any(map(_MAKES_UP_A_SCORE.match, statements))


def _drops_a_sample(handler: Handler) -> bool:
    """Whatever it catches, and even if it prints: the totals then leave the sample out."""
    skips = all(re.match(r"continue$|pass$|print\(|log", text_of(each)) for each in handler.body)
    is_in_a_loop = any(each.type == "for_statement" for each in nodes.ancestors(handler.node))
    scores = any(_COLLECTS_A_SCORE.search(text_of(each)) for each in handler.guarded)
    return skips and is_in_a_loop and scores and not re.search(r"Interrupt|Stop|Empty", handler.caught)


def _is_incidental(handler: Handler) -> bool:
    names = f"{basename(handler.code.path)} {nodes.dotted_name(handler.node)}"
    text = "\n".join((nodes.dotted_name(handler.node), *map(text_of, handler.guarded)))
    return bool(_BESIDE_THE_POINT.search(f"{names} {text}")) or not _ABOUT_RESULTS.search(text)
