"""Builds the sample git repository from the files in sample/."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Any

from reviewhub.git.authoring import create_bare, write_commit

Edit = Mapping[str, Any]
Files = Mapping[str, str]


@dataclass(frozen=True)
class Snapshot:
    commit: str
    files: Files


class SampleProject:
    def __init__(self, path: Path) -> None:
        self.repo = create_bare(path)
        self._main: Snapshot | None = None
        self._heads: dict[int, Snapshot] = {}
        self._edits: dict[int, list[Edit]] = {}

    def land(self, edit: Edit, *, message: str, author: str, at: datetime) -> None:
        files = _edited(_files(self._main), edit)
        self._main = self._commit("refs/heads/main", [self._main], files, message, author, at)

    def push(
        self, number: int, edit: Edit, *, message: str, author: str, at: datetime, is_open: bool
    ) -> None:
        parent = self._heads.get(number, self._main)
        files = _edited(_files(parent), edit)
        head = self._commit(f"refs/pull/{number}/head", [parent], files, message, author, at)
        self._heads[number] = head
        self._edits.setdefault(number, []).append(edit)
        if is_open:  # as on GitHub, a trial merge is the sign of an open pull request
            self._commit(
                f"refs/pull/{number}/merge", [self._main, head], head.files, "Trial merge", author, at
            )

    def rebase(self, number: int, edit: Edit, *, message: str, author: str, at: datetime) -> None:
        """Make a pull request's one commit anew, on the present main."""
        del self._heads[number], self._edits[number]
        self.push(number, edit, message=message, author=author, at=at, is_open=True)

    def squash(self, number: int, *, message: str, author: str, at: datetime) -> None:
        """Land all that was pushed to a pull request, as one commit."""
        files = reduce(_edited, self._edits[number], _files(self._main))
        self._main = self._commit("refs/heads/main", [self._main], files, message, author, at)

    def _commit(
        self, ref: str, parents: list[Snapshot | None], files: Files, message: str, author: str, at: datetime
    ) -> Snapshot:
        signature = f"{author} <{author}@users.noreply.example.org>"
        ids = [parent.commit for parent in parents if parent]
        commit = write_commit(
            self.repo, ref, parents=ids, files=files, message=message, author=signature, at=at
        )
        return Snapshot(commit, files)


def _files(snapshot: Snapshot | None) -> Files:
    return snapshot.files if snapshot else {}


def _edited(before: Files, edit: Edit) -> Files:
    files = dict(before) | dict(edit.get("write", {}))
    for path, text in edit.get("append", {}).items():
        files[path] += ("\n\n" if path.endswith(".py") else "\n") + text
    for path, replacements in edit.get("replace", {}).items():
        for old, new in replacements.items():
            if old not in files[path]:
                raise ValueError(f"The sample's {path} does not hold {old!r}.")
            files[path] = files[path].replace(old, new)
    return files
