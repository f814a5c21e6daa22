from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import PRESCRIBES, new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_TREE = r"(?:work(?:ing)?[ -]?tree|checkout)"
_STATE = compile_pattern(
    rf"(?i){_TREE} (?:had|was|contained|included|also had)\b.{{0,60}}?\b(?:uncommitted|dirty|untracked"
    r"|unstaged|clean)"
    rf"|\b(?:with|plus|had) (?:\w+ ){{0,3}}(?:uncommitted|unstaged) (?:\w+ ){{0,2}}(?:changes|edits"
    r"|files|patch\w*)"
    rf"|\b(?:was|were) (?:still )?(?:uncommitted|not (?:yet )?committed)"
    rf"|{_TREE}(?: stat\w+)?\W{{0,2}}: \W?(?:dirty|clean|modified|uncommitted)"
    rf"|\b(?:this|my|our|current|local) (?:dirty|uncommitted) {_TREE}|[0-9a-f]{{7}}\W{{1,4}}dirty\b"
    r"|\bmy (?:local|own) (?:branch|checkout|work\w*)|\bnot (?:been )?(?:yet )?(?:pushed|committed) yet"
    r"|(?:工作区|工作树).{0,10}未提交"
)


@rule("docs/worktree-details", Severity.P2)
def worktree_details(scope: Scope) -> Iterator[Problem]:
    """Public docs describe the state of somebody's checkout, such as its uncommitted changes.

    **Why it matters:** nobody else can get that state, so what was done in it cannot be repeated.

    **How to fix it:** commit the changes, repeat the run, and cite the commit.

    **Stays quiet on:** text about how a tool treats a work tree; prerequisites; text that forbids such
    notes; instructions for coding agents.
    """
    for hit in new_phrases(scope, _STATE, unless=PRESCRIBES):
        yield hit.problem(
            title="Docs describe somebody's checkout",
            what=f"{hit.place} says {hit.detail}.",
            why="Nobody else can get that checkout, so they cannot repeat what was done in it.",
            how=(
                "Delete the remark. If a result depends on it, commit the "
                "changes, run again and cite the commit."
            ),
        )
