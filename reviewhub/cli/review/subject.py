from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reviewhub.analysis.change import Change
from reviewhub.git.repo import Repo


@dataclass(frozen=True)
class Base:
    """The commit whose standards apply."""

    repo: Repo
    commit: str
    name: str
    may_hold_change: bool = False  # As after a merge. Its standards file may then be the change's own.


@dataclass(frozen=True)
class OnGitHub:
    """The pull request that a change is."""

    site: str
    full_name: str
    repository_id: int
    number: int
    author: str  # Empty for a deleted account.

    @property
    def url(self) -> str:
        return f"{self.site}/{self.full_name}/pull/{self.number}"


@dataclass(frozen=True)
class Subject:
    """A change, and where it came from."""

    change: Change
    base: Base | None
    work_tree: Path | None = None
    pull: OnGitHub | None = None

    @cached_property
    def texts(self) -> list[str]:
        """Each may give away a secret that recurs, bare, in a title, an issue or a comment."""
        described = self.change.description
        return [
            *((described.title, described.body) if described else ()),
            *(f"{commit.subject}\n{commit.body}" for commit in self.change.commits()),
            *(file.patch for file in self.change.files),
        ]
