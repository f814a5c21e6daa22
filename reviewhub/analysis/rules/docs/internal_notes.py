from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_MARKED = compile_pattern(
    r"\bINTERNAL(?: USE)? ONLY\b|(?i:\bdo not (?:publish|distribute)\W*$)|^\W*TODO\(\w+\):"
)
_NOTE = compile_pattern(
    r"(?i)^#{1,3} \W*(?:(?:repo(?:sitory)?|branch|pr ?#?\d+)(?: \w+)? (?:review|audit)\b"
    r"|(?:internal|personal|scratch|working|meeting|session|debugging) (?:notes|log)\b"
    r"|hand-?off(?: notes?| summary)?\W*(?:$|:|20\d\d)|work ?log\b|progress (?:log|report)\b).*"
    r"|^\W*(?:working |current )?branch\W*: +`[\w./-]*[/-][\w./-]+`"
    r"|\b(?:notes? to self|internal use only|for (?:the|this) current branch|on this branch)\b"
    r"|\bthe user (?:asked|requested|wanted|target was)\b|交接文档|内部笔记|工作记录"
)


@rule("docs/internal-notes", Severity.P2)
def internal_notes(scope: Scope) -> Iterator[Problem]:
    """Public docs hold working notes, such as a review of a branch or a hand-off.

    **Why it matters:** readers take them for the manual, though they describe a moment in development.

    **How to fix it:** move them to the pull request or an issue, and keep what stays true.

    **Stays quiet on:** design documents and contributor guides; text that forbids such notes; instructions
    for coding agents.
    """
    for hit in (*new_phrases(scope, _NOTE), *new_phrases(scope, _MARKED, unless=None)):
        yield hit.problem(
            title="Docs hold internal working notes",
            what=f"{hit.place} reads as a note among developers: {hit.detail}.",
            why="Readers take it for the manual, though it describes one moment of the work.",
            how="Move it to the pull request or an issue. Keep only what stays true, written for a user.",
        )
