import re
from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import introduced_in_docs
from reviewhub.analysis.hits import Hit, Side
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code

_DATE = r"20\d\d[-/.]?(?:0[1-9]|1[0-2])[-/.]?[0-3]\d"
_DATED_ENTRY = compile_pattern(
    rf"(?i)^#{{1,6}} .*\b{_DATE}\b.*|^\W*(?:(?:run )?date|日期)\W+{_DATE}.*|^\W*{_DATE}\W*: .*"
    rf"|\b(?:run|ran|measured|tested|validated) on \W?{_DATE}|^\W*on \W?{_DATE}\b.*|^\| *{_DATE} *\|.*"
)
_SIGN_OF_A_RUN = compile_pattern(
    r"(?im)^\W*(?:status|launcher|logs?|gpus?|host|results?)\W*:|\b(?:run (?:root|dir\w*|id)|output dir\w*"
    r"|exit.code|base commit|smoke|(?:re)?ran|failed|exp\d+|runs? *\||ad.hoc"
    r"|(?:this|the) (?:run|sweep)|rerun|oom|gpu ?\d|cuda_visible_devices"
    r"|tok(?:ens)?/s)\b|实验|运行结果"
)
_RELEASE_NOTES = re.compile(r"changelog|changes\.|release|news|blog|posts/", re.IGNORECASE)
_SIGNS_NEEDED = 2
_LINES_OF_AN_ENTRY = 40


@rule("docs/experiment-ledger", Severity.P2)
def experiment_ledger(scope: Scope) -> Iterator[Problem]:
    """Public docs keep a dated record of local runs.

    **Why it matters:** the record is soon out of date, and buries the steps that a reader came for.

    **How to fix it:** keep the method and the current result, and store runs with their outputs.

    **Stays quiet on:** changelogs, release notes and blog posts; dates with no run beneath them;
    instructions for coding agents.
    """
    for hit in introduced_in_docs(scope, _detect):
        yield hit.problem(
            title="Docs keep a log of experiments",
            what=f"{hit.place} has a dated record of a run: {as_code(hit.subject)}.",
            why="Such records are soon out of date, and bury the steps that a reader came for.",
            how="Keep the method and the current result here. Store the history of runs with their outputs.",
        )


def _detect(side: Side) -> Iterator[Hit]:
    if _RELEASE_NOTES.search(side.source.path):
        return
    for number, entry in side.matches(_DATED_ENTRY):
        beneath = "\n".join(side.source.lines[max(0, number - 3) : number + _LINES_OF_AN_ENTRY])
        signs = {sign.group().lower() for sign in _SIGN_OF_A_RUN.finditer(beneath)}
        if len(signs) >= _SIGNS_NEEDED:
            yield side.hit(number, entry.group().lstrip("#-* "))
