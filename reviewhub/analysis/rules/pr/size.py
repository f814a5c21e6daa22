from collections import Counter
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import count, listing

MOST_LINES = 500

_CODE = (Language.PYTHON, Language.OTHER_CODE, Language.SHELL)
_LANDED_COMMITS = 3


@rule("pr/size", Severity.P3)
def size(scope: Scope) -> Iterator[Problem]:
    """The change has over 500 new lines of code outside tests, or looks like a bad rebase.

    A bad rebase shows as three or more commits of other pull requests, by several authors.

    **Why it matters:** large changes wait longer, and are read less closely.

    **How to fix it:** split it into steps that each work, or rebase onto the base branch.

    **Stays quiet on:** data, configuration and docs; deleted, moved, generated and vendored code.
    """
    sizes = _sizes(scope)
    if sizes.total() > MOST_LINES:
        yield Problem(
            identity=("lines",),
            title="The change is too large to review in one sitting",
            what=(
                f"It adds or rewrites {sizes.total():,} lines of code outside tests, "
                f"most of all in {listing(path for path, _ in sizes.most_common(3))}."
            ),
            why=(
                f"Past some {MOST_LINES} lines, a change waits longer for a "
                "reviewer and is read less closely."
            ),
            how="Split it into steps that each work. If it must stay whole, say in which order to read it.",
        )
    if len(scope.change.files) >= _LANDED_COMMITS:
        yield from _bad_rebase(scope)


def _sizes(scope: Scope) -> Counter[str]:
    files = [file for file, _ in scope.written(*_CODE) if not paths.is_test(file.path)]
    if sum(file.diff.added for file in files) <= MOST_LINES:
        return Counter()
    moved = {text.strip() for file in scope.files for text in file.removed_lines} | {""}
    return Counter(
        {file.path: sum(text.strip() not in moved for text in file.added_lines.values()) for file in files}
    )


def _bad_rebase(scope: Scope) -> Iterator[Problem]:
    landed = [commit for commit in scope.change.commits() if commit.pull_number]
    if len(landed) >= _LANDED_COMMITS and len({commit.author.email for commit in landed}) > 1:
        numbers = listing(f"#{commit.pull_number}" for commit in landed)
        yield Problem(
            identity=("rebase",),
            title="The branch seems to carry other people's commits",
            what=f"It holds {count(len(landed), 'commit')} from other pull requests: {numbers}.",
            why=(
                "This usually follows a rebase that went wrong. "
                "The diff then shows work that is not part of it."
            ),
            how="Run `git rebase --interactive` onto the newest base branch, and keep only your own commits.",
        )
