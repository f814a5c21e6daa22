"""Works out which two commits a person means."""

import os
from pathlib import Path

from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.repo import Repo

_USUAL_DEFAULTS = ("origin/main", "origin/master", "main", "master")
_EXAMPLES = "`reviewhub review HEAD`, `reviewhub review HEAD~3..HEAD` or `reviewhub review main..my-branch`"


def work_tree_of(folder: Path) -> Path | None:
    """The top of the checkout that holds `folder`; None in a bare repository."""
    repo = Repo(folder)
    try:
        if repo.text("rev-parse", "--is-inside-work-tree") != "true":
            return None
        return Path(os.fsdecode(repo.run("rev-parse", "--show-toplevel").removesuffix(b"\n")))
    except GitError as error:
        if "dubious ownership" in str(error):
            raise BadInput(
                f"{str(folder)!r} belongs to another user. Add it to git's safe.directory."
            ) from None
        raise BadInput(
            f"{str(folder)!r} is not a git repository. Run this inside one, or give -C DIR."
        ) from None


def resolve_range(repo: Repo, text: str | None) -> tuple[str, str]:
    """The base and head of `A..B`, `A...B`, one commit, or with None the current branch."""
    if text is None:
        text = f"{_branch_to_compare_with(repo)}..HEAD"
    start, dots, end = text.partition("..." if "..." in text else "..")
    if not dots:
        commit = _commit(repo, text)
        return _parent(repo, commit), commit
    head = _commit(repo, end or "HEAD")
    if base := repo.merge_base(_commit(repo, start or "HEAD"), head):
        return base, head
    raise BadInput(
        f"The two ends of {text!r} share no history. In a shallow clone, run `git fetch --unshallow`."
    )


def _commit(repo: Repo, revision: str) -> str:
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


def _branch_to_compare_with(repo: Repo) -> str:
    candidates = (_target_of(repo, "refs/remotes/origin/HEAD"), *_USUAL_DEFAULTS)
    default = next((name for name in candidates if name and repo.resolve(name)), None)
    if default is None:
        raise BadInput(f"No default branch was found, so say what to review: {_EXAMPLES}.")
    if _target_of(repo, "HEAD") == default.removeprefix("origin/"):
        raise BadInput(f"You are on the default branch, so say what to review: {_EXAMPLES}.")
    return default


def _target_of(repo: Repo, reference: str) -> str:
    return repo.text("symbolic-ref", "--quiet", "--short", reference, accept=(0, 1))
