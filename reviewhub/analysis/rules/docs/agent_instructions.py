from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_AGENT = r"(?:codex|claude code|cursor|copilot|(?:coding|ai) (?:agents?|assistants?))"
_SPOKEN_TO = compile_pattern(
    rf"(?i)\b{_AGENT} (?:must|should) (?:not |always |never |first )?(?:run|read|edit|use|follow"
    r"|commit|modify|ask)"
    rf"|\bif you are an? {_AGENT}|^\W*(?:codex|claude): "
)
_INSTRUCTION = compile_pattern(
    rf"(?i)\b{_AGENT}(?:-assisted| skills?| workflows?| sessions?)\b|\b(?:ask|tell|have) {_AGENT} to\b"
    rf"|\b(?:instructions|notes?|rules|guidance) (?:for|to) {_AGENT}\b|\brepo-local (?:\w+ )?skills?\b"
    r"|[\w./-]*\bSKILL\.md|\.(?:agents|codex|claude)/skills\b"
    r"|\binvoke (?:it |this )?(?:as|with) `\$[a-z]+-[a-z-]+"
)


@rule("docs/agent-instructions", Severity.P2)
def agent_instructions(scope: Scope) -> Iterator[Problem]:
    """Public docs hold instructions for coding agents, or send readers to them.

    **Why it matters:** they are about how the project is worked on, and distract from using it.

    **How to fix it:** move them to `AGENTS.md`, `.agents/` or `skills/`.

    **Stays quiet on:** those three places; text that forbids such instructions; agents as a subject.
    """
    # An order to an agent often forbids something itself.
    for hit in (*new_phrases(scope, _INSTRUCTION), *new_phrases(scope, _SPOKEN_TO, unless=None)):
        yield hit.problem(
            title="Docs hold instructions for coding agents",
            what=f"{hit.place} mentions {hit.detail}.",
            why="Public docs are for people who use the project, and most of them have no such agent.",
            how="Move this to `AGENTS.md`, `.agents/` or `skills/`, and describe the task itself here.",
        )
