import re
from collections import Counter
from collections.abc import Iterator
from posixpath import dirname
from statistics import median

from reviewhub.analysis.detectors.new_code import new_code
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import count, listing
from reviewhub.git.diff import FileStatus
from reviewhub.git.history import LoggedCommit

MOST_LINES = 500

_PLUG_IN = re.compile(r"/(?:model|backend|plugin|driver|provider|adapter|integration|task|tuner)s/")
_LANDED_COMMITS = 3
_RECENT_COMMITS = 30


@rule("pr/size", Severity.P3)
def size(scope: Scope) -> Iterator[Problem]:
    """The change has over 500 new lines of code outside tests, or looks like a bad rebase.

    A bad rebase shows as three or more commits of other pull requests, by several authors. Numbers far
    below the project's recent ones are those of a fork, and do not count.

    **Why it matters:** large changes wait longer, and are read less closely.

    **How to fix it:** split it into steps that each work, or rebase onto the base branch.

    **Stays quiet on:** data, also when written as Python; configuration, docs, comments and examples;
    deleted, moved, rewritten and generated code; reverts; one new file, or work on one model,
    backend or plug-in, of up to 1,000 lines.
    """
    if len(scope.change.files) >= _LANDED_COMMITS and (rebase := list(_bad_rebase(scope))):
        yield from rebase  # Its size is then that of other people's work.
        return
    sizes = new_code(scope, at_least=MOST_LINES + 1)
    if sizes and not _is_one_piece(sizes, scope):
        yield Problem(
            identity=("lines",),
            title="The change is too large to review in one sitting",
            what=(
                f"It adds about {sizes.total():,} lines of code outside tests, "
                f"most of all in {listing(path for path, _ in sizes.most_common(3))}."
            ),
            why=(
                f"Past some {MOST_LINES} lines, a change waits longer for a "
                "reviewer and is read less closely."
            ),
            how="Split it into steps that each work. If it must stay whole, say in which order to read it.",
        )


def _is_one_piece(sizes: Counter[str], scope: Scope) -> bool:
    """A model, backend or the like works only as a whole, and so does a new file."""
    pieces = Counter[str]()
    for diff in scope.change.files:
        path, is_new = diff.path, diff.status is FileStatus.ADDED
        # An old file is part of one plug-in only in that plug-in's own folder.
        if _PLUG_IN.search(path if is_new else dirname(path)):
            pieces[dirname(path)] += sizes[path]
        elif is_new and sizes[path] > MOST_LINES:  # No split along files would get under the limit.
            pieces[path] = sizes[path]
    largest = max(pieces.values(), default=0)
    return sizes.total() - largest <= MOST_LINES / 2 and largest <= MOST_LINES * 2


def _landed_here(scope: Scope) -> list[LoggedCommit]:
    """A fork in which a feature is developed numbers its own pull requests, from 1."""
    numbered = [(commit, commit.pull_number) for commit in scope.change.commits() if commit.pull_number]
    earlier = scope.change.earlier_commits(_RECENT_COMMITS) if numbered else []
    usual = median([commit.pull_number for commit in earlier if commit.pull_number] or [0])
    return [commit for commit, number in numbered if number >= usual / 4]


def _bad_rebase(scope: Scope) -> Iterator[Problem]:
    landed = _landed_here(scope)
    if len(landed) >= _LANDED_COMMITS and len({commit.author.email for commit in landed}) > 1:
        numbers = listing(f"#{commit.pull_number}" for commit in landed)
        yield Problem(
            identity=("rebase",),
            title="The branch seems to carry other people's commits",
            what=f"It holds {count(len(landed), 'commit')} from other pull requests: {numbers}.",
            why=(
                "A merge of another branch does this, and so does a rebase that went wrong. "
                "The diff then shows their work along with the author's."
            ),
            how=(
                "If you mean to bring them in, say so. Otherwise run `git rebase --interactive` "
                "onto the newest base branch, and keep only your own commits."
            ),
        )
