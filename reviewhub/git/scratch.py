"""A throwaway repository that borrows the objects of a real one.

git has no switch that turns off every attribute file and diff setting, and any of them can hide a
file's changes. A repository that has none of them gives the same diff on every machine.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reviewhub.git.command import run_git
from reviewhub.git.repo import Repo

_NO_OUTSIDE_SETTINGS = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "",
}
_CONFIG = """\
[core]
repositoryFormatVersion = 1
bare = true
attributesFile = {nothing}
[extensions]
objectFormat = {object_format}
"""


@dataclass(frozen=True)
class Scratch:
    path: Path

    def run(self, *arguments: str, **options: Any) -> bytes:
        return run_git("--git-dir=.", *arguments, cwd=self.path, env=_NO_OUTSIDE_SETTINGS, **options)


@contextmanager
def scratch_for(repo: Repo, base: str, head: str) -> Iterator[Scratch]:
    """A place to compare two commits of `repo`. Nothing written there reaches `repo`."""
    answer = os.fsdecode(repo.run("rev-parse", "--show-object-format", "--git-path", "objects"))
    object_format, _, location = answer.removesuffix("\n").partition("\n")
    objects = (repo.path / location).resolve()
    if any(objects.glob("pack/*.promisor")):
        # Only the partial clone itself can fetch the blobs that it lacks.
        repo.run("diff-tree", "-r", "--shortstat", "--end-of-options", base, head)

    with empty_scratch(object_format) as scratch:
        (scratch.path / "objects/info/alternates").write_bytes(bytes(objects) + b"\n")
        yield scratch


@contextmanager
def empty_scratch(object_format: str = "sha1") -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="reviewhub-") as folder:
        path = Path(folder)
        (path / "refs").mkdir()
        (path / "HEAD").write_text("ref: refs/heads/main\n")
        (path / "config").write_text(_CONFIG.format(nothing=os.devnull, object_format=object_format))
        (path / "objects/info").mkdir(parents=True)
        yield Scratch(path)
