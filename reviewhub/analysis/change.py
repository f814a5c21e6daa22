from dataclasses import dataclass
from typing import Self

from reviewhub.git.diff import FileDiff, diff_commits
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


@dataclass(frozen=True)
class Change:
    """What one commit adds to another."""

    repo: Repo
    base: str
    head: str
    files: tuple[FileDiff, ...]

    @classmethod
    def between(cls, repo: Repo, base: str, head: str, limits: Limits) -> Self:
        """Takes object ids, `base` being the merge base. Files past `limits` come without a patch."""
        return cls(repo, base, head, diff_commits(repo, base, head, limits))
