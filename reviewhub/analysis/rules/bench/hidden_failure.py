import re
from collections.abc import Iterator
from posixpath import basename

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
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
    r"|generate|judge|eval|bench|measure|load|read|parse|extract|run|compute|infer|complet",
    re.IGNORECASE,
)
_RECORDS_THE_FAILURE = re.compile(r"status|fail|error|invalid|skipped|success", re.IGNORECASE)
_BESIDE_THE_POINT = re.compile(
    r"(?:\b|_)(?:git|version|hostname|nvidia.smi|nvml\w*|psutil|environ|device_name|plot|tqdm|monitor|json_default|table)(?:\b|_)",
    re.I,
)


@rule("bench/hidden-failure", Severity.P0, needs=Needs.WHOLE_FILES, outranks=("code/swallowed-error",))
def hidden_failure(scope: Scope) -> Iterator[Problem]:
    """Benchmark or evaluation code turns a failure into a silent skip, a default or a score.

    **Why it matters:** the run finishes and its figures look real, though they measure something else.

    **How to fix it:** let the error stop the run, or give the sample a failed status and report the count.

    **Stays quiet on:** handlers that raise or record the failure, or work the value out in another way;
    clean-up; optional imports; looking up facts about the machine.
    """
    for hit in introduced_code(scope, _detect, where=paths.is_benchmark, clues=("except", "suppress")):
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


def _detect(code: Code) -> Iterator[Hit]:
    for handler in handlers_in(code):
        if _hides_a_failure(handler) and not handler.expects_failure and not _is_incidental(handler):
            yield handler.hit()


def _hides_a_failure(handler: Handler) -> bool:
    statements = [text_of(each) for each in handler.body]
    recorded = (text for text in statements if not text.startswith(("print(", "log")))
    if handler.raises or any(map(_RECORDS_THE_FAILURE.search, recorded)):
        return False
    gives_up = handler.is_broad and handler.drops_the_error
    return gives_up or any(map(_MAKES_UP_A_SCORE.match, statements))


def _is_incidental(handler: Handler) -> bool:
    names = f"{basename(handler.code.path)} {nodes.dotted_name(handler.node)}"
    text = "\n".join((nodes.dotted_name(handler.node), *map(text_of, handler.guarded)))
    return bool(_BESIDE_THE_POINT.search(f"{names} {text}")) or not _ABOUT_RESULTS.search(text)
