"""Trial merges. They are made in a scratch repository, and leave nothing behind."""

from reviewhub.git.command import GitError
from reviewhub.git.diff import FileDiff, diff_commits
from reviewhub.git.repo import Repo
from reviewhub.git.scratch import Scratch, scratch_for
from reviewhub.limits import Limits

_NOBODY = ("-c", "user.name=ReviewHub", "-c", "user.email=reviewhub@invalid")


def conflicts(repo: Repo, base_tip: str, head: str) -> bool:
    with scratch_for(repo, base_tip, head) as scratch:
        return _merge(scratch, base_tip, head)[1]


def edits_between(
    repo: Repo, old: tuple[str, str], new: tuple[str, str], limits: Limits
) -> tuple[FileDiff, ...]:
    """What the author changed from one (merge base, head) to another, without what the base brought in.

    The old change is replayed on the new base. Where that conflicts, the diff shows how it was resolved.
    """
    (old_base, old_head), (new_base, new_head) = old, new
    if old_base == new_base:
        return diff_commits(repo, old_head, new_head, limits)
    with scratch_for(repo, old_head, new_head) as scratch:
        # Stand-in commits force the merge base, also after a change of the base branch.
        root = _commit(scratch, old_base)
        for name, source in {"base": new_base, "reviewed": old_head}.items():
            scratch.run("update-ref", f"refs/heads/{name}", _commit(scratch, source, "-p", root))
        replayed, _ = _merge(scratch, "base", "reviewed")
        return diff_commits(Repo(scratch.path), replayed, new_head, limits)


def _commit(scratch: Scratch, source: str, *options: str) -> str:
    return (
        scratch.run(*_NOBODY, "commit-tree", "-m", "Stand-in", *options, f"{source}^{{tree}}")
        .decode()
        .strip()
    )


def _merge(scratch: Scratch, one: str, other: str) -> tuple[str, bool]:
    """The merged tree, and whether it holds conflicts."""
    output = scratch.run(
        "merge-tree", "--write-tree", "--name-only", "--no-messages", one, other, accept=(0, 1)
    )
    tree, _, conflicted = output.partition(b"\n")
    if not tree:  # git exits with 1 for a bad commit too
        raise GitError(f"{one[:8]} and {other[:8]} cannot be merged.")
    return tree.decode(), bool(conflicted.strip())
