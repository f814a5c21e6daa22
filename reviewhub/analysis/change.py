from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from reviewhub.git import history, tree
from reviewhub.git.diff import FileDiff, diff_commits
from reviewhub.git.history import LoggedCommit
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits

_MOST_COMMITS = 1_000


@dataclass(frozen=True)
class Description:
    """What the author of a pull request wrote about it."""

    title: str
    body: str
    masked: tuple[str, ...] = ()  # The kinds of credential that were masked in it before it was stored.


@dataclass(frozen=True)
class Change:
    """What one commit adds to another, or what a patch does."""

    repo: Repo | None  # None for a patch that has no repository to stand on.
    base: str  # For a patch, a side that is no commit is empty.
    head: str
    files: tuple[FileDiff, ...]
    description: Description | None = None  # None where the source has no such thing.
    blobs: Mapping[str, bytes] = field(default_factory=dict)  # By id: contents that only a patch has.
    fragments: frozenset[str] = frozenset()  # Paths known only near their hunks; other lines read as blank.
    remarks: tuple[str, ...] = ()  # What a reader should know about how it was obtained.
    gaps: tuple[str, ...] = ()  # Parts of it that could not be obtained, which make a report partial.

    @classmethod
    def between(cls, repo: Repo, base: str, head: str, limits: Limits) -> Self:
        """Takes object ids, `base` being the merge base. Files past `limits` come without a patch."""
        return cls(repo, base, head, diff_commits(repo, base, head, limits))

    def remarking(self, *remarks: str) -> Self:
        return replace(self, remarks=(*self.remarks, *remarks))

    @property
    def has_commits(self) -> bool:
        return bool(self.base and self.head)

    def commits(self) -> list[LoggedCommit]:
        """Newest first, without merges."""
        if not (self.repo and self.has_commits):
            return []
        return history.log(self.repo, self.head, f"^{self.base}", limit=_MOST_COMMITS)

    def earlier_commits(self, limit: int) -> list[LoggedCommit]:
        """The newest of the base, with merges."""
        if not (self.repo and self.has_commits):
            return []
        return history.log(self.repo, self.base, merges=True, limit=limit)

    def untouched_files(self) -> dict[str, Entry]:
        entries = tree.list_tree(self.repo, self.head or self.base) if self.repo else {}
        for path in self.touched_paths():
            entries.pop(path, None)
        return entries

    def read_blobs(self, blob_ids: Collection[str], max_bytes: int) -> dict[str, bytes]:
        """The content of each blob, except those larger than `max_bytes`."""
        held = {blob: self.blobs[blob] for blob in blob_ids if blob in self.blobs}
        stored = tree.read_blobs(self.repo, set(blob_ids) - held.keys(), max_bytes) if self.repo else {}
        return stored | {blob: content for blob, content in held.items() if len(content) <= max_bytes}

    def touched_paths(self) -> set[str]:
        return {path for diff in self.files for path in (diff.path, diff.base_path)}
