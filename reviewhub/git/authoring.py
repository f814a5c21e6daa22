"""Writes commits into a bare repository."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from reviewhub.git.command import run_git
from reviewhub.git.repo import Repo


def create_bare(path: Path) -> Repo:
    run_git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", str(path))
    return Repo(path)


def write_commit(
    repo: Repo,
    ref: str,
    *,
    parents: Sequence[str],
    files: Mapping[str, str],
    message: str,
    author: str,
    at: datetime,
) -> str:
    """Point `ref` at a new commit that holds exactly `files`, and return its id."""
    parts = [f"commit {ref}\nmark :1\ncommitter {author} {int(at.timestamp())} +0000\n", _data(message)]
    parts += [f"{'merge' if index else 'from'} {parent}\n" for index, parent in enumerate(parents)]
    parts.append("deleteall\n")
    parts += [f"M 100644 inline {path}\n{_data(text)}" for path, text in files.items()]
    parts.append("\nget-mark :1\n")
    return repo.text("fast-import", "--quiet", "--force", stdin="".join(parts).encode())


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"
