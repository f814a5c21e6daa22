"""A change that is in a repository on this machine."""

import sys
from pathlib import Path

from reviewhub.analysis.change import Change
from reviewhub.analysis.wording import listing
from reviewhub.cli.review.subject import Base, Subject
from reviewhub.cli.streams import tell
from reviewhub.errors import BadInput
from reviewhub.git import checkout
from reviewhub.git.ranges import resolve_range
from reviewhub.limits import Limits

_EXAMPLES = ("HEAD", "HEAD~3..HEAD", "main..my-branch")
_COMMANDS = listing((f"reviewhub review {example}" for example in _EXAMPLES), most=None)


def subject(text: str, folder: Path, limits: Limits, remarks: tuple[str, ...] = ()) -> Subject:
    repo, work_tree = checkout.locate(folder)
    span = resolve_range(repo, text)
    if span.base == span.head:
        remarks += (f"There is nothing to review: `{span.tip_name}` already has every commit.",)
        tell(
            remarks[-1] + " Are the two ends swapped?" * (span.tip != span.head and not text.endswith("HEAD"))
        )
    change = Change.between(repo, span.base, span.head, limits).remarking(*remarks)
    return Subject(change, Base(repo, span.tip, span.tip_name), work_tree)


def current_branch(folder: Path, limits: Limits) -> Subject | None:
    """What the branch adds to the default branch. None on the default branch itself."""
    repo, work_tree = checkout.locate(folder)
    default = checkout.default_branch(repo)
    if default is None:
        raise BadInput(f"No default branch was found, so say what to review, as in {_COMMANDS}.")
    if checkout.current_branch(repo) == default.name:
        return None
    remarks = []
    if default.remote and not checkout.fetch(repo, default):
        remarks.append(
            f"`{default.name}` could not be fetched from `{default.remote}`, "
            "so the copy here was used, which may be out of date."
        )
        tell(remarks[-1])
    if work_tree and (paths := checkout.uncommitted_paths(repo)):
        remarks.append(f"Uncommitted changes are not reviewed: {listing(paths, most=5)}.")
    return subject(f"{default.revision(repo)}..HEAD", folder, limits, tuple(remarks))


def ask() -> str:
    if sys.stdin and sys.stderr and sys.stdin.isatty() and sys.stderr.isatty():
        tell(f"You are on the default branch. Give a range such as {_EXAMPLES[1]}, a commit or a PR's URL.")
        sys.stderr.write("What should be reviewed? ")
        sys.stderr.flush()
        if answer := sys.stdin.buffer.readline().decode(errors="replace").strip():
            return answer
    raise BadInput(f"You are on the default branch, so say what to review, as in {_COMMANDS}.")
