"""Trial merges. They are made in a scratch repository, and leave nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from reviewhub.git.command import GitError
from reviewhub.git.diff import FileDiff, diff_commits
from reviewhub.git.repo import Repo
from reviewhub.git.scratch import Scratch, scratch_for
from reviewhub.git.text import decode_path
from reviewhub.limits import Limits

_NOBODY = ("-c", "user.name=ReviewHub", "-c", "user.email=reviewhub@invalid")


class Merge(NamedTuple):
    tree: str
    conflicts: tuple[str, ...]  # Paths.


class Bench:
    """Merges heads into one tip. `repo` holds the trees that come of it."""

    def __init__(self, scratch: Scratch, tip: str) -> None:
        self.repo, self.tip = Repo(scratch.path), tip
        self._scratch = scratch
        self._landings: dict[str, Merge] = {}
        self._commits: dict[str, str] = {}

    def land(self, head: str) -> Merge:
        if head not in self._landings:
            self._landings[head] = _merge(self._scratch, self.tip, head)
        return self._landings[head]

    def land_both(self, one: str, other: str) -> Merge | None:
        """None unless each merges cleanly by itself.

        Merged directly, two heads would also differ by all that lies between their bases.
        """
        if self.land(one).conflicts or self.land(other).conflicts:
            return None
        return _merge(self._scratch, self._landed(one), self._landed(other))

    def _landed(self, head: str) -> str:
        if head not in self._commits:
            self._commits[head] = _commit(self._scratch, self.land(head).tree, "-p", self.tip, "-p", head)
        return self._commits[head]


@contextmanager
def bench_for(repo: Repo, tip: str, head: str) -> Iterator[Bench]:
    with scratch_for(repo, tip, head) as scratch:
        yield Bench(scratch, tip)


def conflicts(repo: Repo, base_tip: str, head: str) -> bool:
    with scratch_for(repo, base_tip, head) as scratch:
        return bool(_merge(scratch, base_tip, head).conflicts)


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


def _merge(scratch: Scratch, one: str, other: str) -> Merge:
    output = scratch.run(
        "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other, accept=(0, 1)
    )
    tree, *conflicted = output.split(b"\0")
    if not tree:  # git exits with 1 for a bad commit too
        raise GitError(f"{one[:8]} and {other[:8]} cannot be merged.")
    return Merge(tree.decode(), tuple(decode_path(path) for path in conflicted if path))
