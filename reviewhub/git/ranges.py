"""Works out which two commits a person means."""

from dataclasses import dataclass

from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.repo import Repo


@dataclass(frozen=True)
class Span:
    base: str
    head: str
    tip: str  # Of the side that is compared with, which may have moved on from `base`.
    tip_name: str


def resolve_range(repo: Repo, text: str) -> Span:
    """Takes `A..B`, `A...B` or one commit."""
    start, dots, end = text.partition("..." if "..." in text else "..")
    if not dots:
        commit = commit_named(repo, text)
        parent = _parent(repo, commit)
        return Span(parent, commit, parent, f"{text}^")
    tip, head = commit_named(repo, start or "HEAD"), commit_named(repo, end or "HEAD")
    if base := repo.merge_base(tip, head):
        return Span(base, head, tip, start or "HEAD")
    raise BadInput(
        f"The two ends of {text!r} share no history. In a shallow clone, run `git fetch --unshallow`."
    )


def commit_named(repo: Repo, revision: str) -> str:
    try:
        commit = repo.resolve(revision)
    except GitError:  # Such as `@{upstream}` on a branch that has none.
        commit = None
    if commit is None or not commit.isalnum():
        raise BadInput(
            f"There is no commit {revision!r} in this repository. Check the name, or fetch it first."
        )
    return commit


def _parent(repo: Repo, commit: str) -> str:
    """The first parent, or the empty tree before the very first commit."""
    if parent := repo.resolve(f"{commit}^"):
        return parent
    if "\nparent " in repo.text("cat-file", "commit", commit).partition("\n\n")[0]:
        raise BadInput("This shallow clone lacks the commit's parent. Run `git fetch --deepen=1`.")
    return repo.text("hash-object", "-t", "tree", "--stdin")
