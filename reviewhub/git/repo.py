from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewhub.git.command import run_git


@dataclass(frozen=True)
class Repo:
    """A repository on this machine, bare or not."""

    path: Path
    is_whole: bool = False  # A person's clone may leave out large files. A mirror that lacks one is damaged.

    def run(self, *arguments: str, **options: Any) -> bytes:
        return run_git(*arguments, cwd=self.path, needs_every_object=self.is_whole, **options)

    def text(self, *arguments: str, **options: Any) -> str:
        return self.run(*arguments, **options).decode(errors="replace").strip()

    def resolve(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, if there is one."""
        options = ("--verify", "--quiet", "--end-of-options")
        return self.text("rev-parse", *options, f"{revision}^{{commit}}", accept=(0, 1)) or None

    def merge_base(self, one: str, other: str) -> str | None:
        """None when the two share no history."""
        return self.text("merge-base", "--end-of-options", one, other, accept=(0, 1)) or None
