"""What a pull request would do to its base branch, in a form that can be compared without git."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.resolver import Gap
from reviewhub.git.tree import Entry


class Edit(NamedTuple):
    """Replaces `lines[start:end]` of the base. No text is kept, only a digest of the new lines."""

    start: int
    end: int
    digest: str


@dataclass(frozen=True)
class Touch:
    """What happens to one file."""

    path: str  # In the base, or where it is added.
    old: Entry | None = None
    new: Entry | None = None
    renamed_to: str = ""
    is_binary: bool = False
    edits: tuple[Edit, ...] | None = None  # None where its lines were not read.

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.renamed_to) if self.renamed_to else (self.path,)

    @property
    def arrival(self) -> str:
        """The path that it newly fills, if any."""
        return self.renamed_to if self.old else self.path


@dataclass(frozen=True)
class Need:
    """A new import of the project's own code, or a new use such as `module.name`."""

    path: str
    statement: Import
    keys: tuple[str, ...]  # Of the losses that break it.
    far_keys: tuple[str, ...] = ()  # Of those that may, through a star import.
    is_attribute: bool = False


@dataclass(frozen=True)
class Loss:
    """A module or a top-level name that can no longer be imported."""

    key: str
    gap: Gap


@dataclass(frozen=True)
class Footprint:
    """Empty but for `watched` when the head does not merge cleanly."""

    tip: str = ""  # Of the base branch, when it was made.
    head: str = ""
    commits: tuple[str, ...] = ()  # Those that the head brings.
    touches: tuple[Touch, ...] = ()
    moved_folders: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()
    losses: tuple[Loss, ...] = ()
    watched: tuple[str, ...] = ()  # Further paths whose change in the base would outdate it.

    @property
    def paths(self) -> set[str]:
        return {path for touch in self.touches for path in touch.paths}

    def is_stacked_with(self, other: "Footprint") -> bool:
        return self.head in other.commits or other.head in self.commits

    def shares_commits_with(self, other: "Footprint") -> bool:
        return not set(self.commits).isdisjoint(other.commits)


@dataclass(frozen=True)
class Collision:
    evidence: tuple[str, ...]
    paths: tuple[str, ...]
