"""Reads the files of a commit, with no checkout."""

import hashlib
import io
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from reviewhub.git.command import GitError, first_bytes
from reviewhub.git.repo import Repo
from reviewhub.git.text import decode_path, storable

_SNIFFED_BYTES = 8_000
_EMPTY_BLOBS = {hashlib.new(kind, b"blob 0\0").hexdigest() for kind in ("sha1", "sha256")}


@dataclass(frozen=True, slots=True)
class Entry:
    """What a path holds in a commit: a file, a symbolic link or a submodule."""

    mode: str
    object_id: str

    @property
    def is_regular_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_empty(self) -> bool:
        return self.object_id in _EMPTY_BLOBS

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


def list_tree(repo: Repo, commit: str) -> dict[str, Entry]:
    return _list(repo, "-r", "--end-of-options", commit)


def entry_at(repo: Repo, commit: str, path: str) -> Entry | None:
    if path != storable(path) or {"", ".", ".."} & set(path.split("/")):
        return None
    return _list(repo, "--end-of-options", commit, path).get(path)


def read_file(repo: Repo, commit: str, path: str, max_bytes: int) -> bytes | None:
    """None when the path is absent, not a regular file, or too large."""
    entry = entry_at(repo, commit, path)
    if entry is None or not entry.is_regular_file:
        return None
    return read_blobs(repo, [entry.object_id], max_bytes).get(entry.object_id)


def blob_sizes(repo: Repo, blob_ids: Collection[str]) -> dict[str, int]:
    if not blob_ids:
        return {}
    sizes = {}
    for row in repo.text("cat-file", "--batch-check", stdin=_one_a_line(blob_ids)).splitlines():
        blob_id, *_, size = row.split()
        if not size.isdecimal():
            raise GitError(f"The repository lacks the object {blob_id}.")
        sizes[blob_id] = int(size)
    return sizes


def read_blobs(repo: Repo, blob_ids: Collection[str], max_bytes: int) -> dict[str, bytes]:
    """The content of each blob, except those larger than `max_bytes`."""
    sizes = {blob_id: size for blob_id, size in blob_sizes(repo, blob_ids).items() if size <= max_bytes}
    return read_sized_blobs(repo, sizes)


def read_sized_blobs(repo: Repo, sizes: Mapping[str, int]) -> dict[str, bytes]:
    """Takes what `blob_sizes` gives."""
    if not sizes:
        return {}
    output = io.BytesIO(repo.run("cat-file", "--batch", stdin=_one_a_line(sizes)))
    contents = {}
    for blob_id, size in sizes.items():
        output.readline()  # The header repeats the id and the size.
        contents[blob_id] = output.read(size)
        output.readline()
    return contents


def starts_as_text(repo: Repo, blob_id: str) -> bool:
    """By git's own test, without reading the rest."""
    return b"\0" not in first_bytes(_SNIFFED_BYTES, "cat-file", "blob", blob_id, cwd=repo.path)


def paths_mentioning(
    repo: Repo, commit: str, words: Collection[str], *, suffixes: Iterable[str], timeout: float
) -> list[str]:
    """The files with one of `suffixes` that hold one of `words` as a whole word."""
    if not words:
        return []
    output = repo.run(
        *("grep", "--files-with-matches", "--fixed-strings", "--word-regexp", "-z", "-f", "-"),
        *("--text", "--no-textconv", "--no-color", "--full-name", "--no-recurse-submodules"),
        *(commit, "--", *(f":(top)*{suffix}" for suffix in suffixes)),
        stdin=_one_a_line(words),
        env={"GIT_LITERAL_PATHSPECS": "0"},
        timeout=timeout,
        accept=(0, 1),
    )
    return [decode_path(match.partition(b":")[2]) for match in output.split(b"\0")[:-1]]


def _list(repo: Repo, *arguments: str) -> dict[str, Entry]:
    return dict(map(_read_row, repo.run("ls-tree", "-z", "--full-tree", *arguments).split(b"\0")[:-1]))


@lru_cache(maxsize=30_000)  # The commits of a repository share nearly all their rows.
def _read_row(row: bytes) -> tuple[str, Entry]:
    details, _, path = row.partition(b"\t")
    mode, _, object_id = details.decode().split()
    return decode_path(path), Entry(mode, object_id)


def _one_a_line(items: Iterable[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()
