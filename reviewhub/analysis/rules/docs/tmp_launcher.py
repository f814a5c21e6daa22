from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_LAUNCHER = compile_pattern(
    r"\bscripts?/(?:te?mp|scratch|personal|private)\b[\w/.-]*"
    r"|\b(?:te?mp|scratch)/[\w/.-]*(?:run|launch)[\w.-]*\.(?:sh|py)\b"
)


@rule("docs/tmp-launcher", Severity.P2)
def tmp_launcher(scope: Scope) -> Iterator[Problem]:
    """Public docs point to a scratch script, such as one in `scripts/tmp`.

    **Why it matters:** such scripts are personal, often ignored by git, and soon deleted.

    **How to fix it:** give the command itself, or move the script to where it will be kept.

    **Stays quiet on:** text that forbids such links; instructions for coding agents.
    """
    for hit in new_phrases(scope, _LAUNCHER):
        yield hit.problem(
            title="Docs point to a scratch script",
            what=f"{hit.place} refers to {hit.detail}.",
            why="Scratch scripts are personal and soon deleted, so readers will not be able to run it.",
            how="Give the command itself, or move the script to a lasting place and link that.",
        )
