"""What differs between two commits, file by file."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, cast

from unidiff.patch import PatchSet

from reviewhub.git.repo import Repo
from reviewhub.git.scratch import Scratch, empty_scratch, scratch_for
from reviewhub.git.text import decode_path, decode_text
from reviewhub.git.tree import Entry, blob_sizes, starts_as_text
from reviewhub.limits import Limits

LineKind = Literal["+", "-", " "]

# Line counts alone would let in thousands of huge one-line files.
_LARGEST_FILES_PER_CHANGE = 100
_COUNTED_UP_TO = 4  # Times the limit on a file.
_RENAME_CANDIDATES = 3_000
_AS_MERGED = ("--histogram", "--no-indent-heuristic")
_FILE_HEADER = re.compile(rb"(?:\A|(?<=\n))diff --git a/(\d+) b/\d+\n")


class FileStatus(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    DELETED = "deleted"
    RENAMED = "renamed"


_STATUS_LETTERS = {"A": FileStatus.ADDED, "D": FileStatus.DELETED, "R": FileStatus.RENAMED}


class Omission(StrEnum):
    """The limit that kept a file's patch out."""

    FILE_SIZE = "file-size"
    FILE_COUNT = "file-count"
    LINE_COUNT = "line-count"
    TOTAL_SIZE = "total-size"


@dataclass(frozen=True)
class FileDiff:
    path: str
    old_path: str | None  # Only a renamed file has one.
    status: FileStatus
    added: int
    removed: int
    is_binary: bool
    patch: str = ""  # The hunks, from the first `@@`.
    omission: Omission | None = None
    old: Entry | None = None
    new: Entry | None = None

    @property
    def is_omitted(self) -> bool:
        return self.omission is not None

    @property
    def base_path(self) -> str:
        return self.old_path or self.path


@dataclass(frozen=True, slots=True)
class Line:
    kind: LineKind
    old_number: int | None
    new_number: int | None
    text: str


@dataclass(frozen=True)
class Hunk:
    header: str
    lines: tuple[Line, ...]


class Allowance:
    """What is left of the limits on one change."""

    def __init__(self, limits: Limits) -> None:
        self._largest_file = limits.file_bytes
        self._files, self._lines = limits.change_files, limits.change_lines
        self._bytes = limits.file_bytes * _LARGEST_FILES_PER_CHANGE

    def spend(self, changed_lines: int, size: int) -> Omission | None:
        """Makes room for one file, or names the limit that keeps it out."""
        if size > self._largest_file:
            return Omission.FILE_SIZE
        if not self._files:
            return Omission.FILE_COUNT
        if changed_lines > self._lines:
            return Omission.LINE_COUNT
        if size > self._bytes:
            return Omission.TOTAL_SIZE
        self._files -= 1
        self._lines -= changed_lines
        self._bytes -= size
        return None


def parse_hunks(patch: str) -> list[Hunk]:
    """The hunks of `FileDiff.patch`. A line's text has no line ending."""
    if not patch:
        return []
    # Only "\n" ends a line for git; `str.splitlines` would also split at form feeds.
    (file,) = PatchSet(io.StringIO(f"--- a/file\n+++ b/file\n{patch}", newline="\n"))
    headers = (row for row in patch.split("\n") if row.startswith("@@"))
    return [
        Hunk(
            header,
            tuple(
                Line(
                    cast(LineKind, line.line_type),
                    line.source_line_no,
                    line.target_line_no,
                    line.value.removesuffix("\n").removesuffix("\r"),
                )
                for line in hunk
                if line.is_added or line.is_removed or line.is_context
            ),
        )
        for header, hunk in zip(headers, file, strict=True)
    ]


def changed_paths(repo: Repo, base: str, head: str) -> list[str]:
    """Every path that differs, both sides of a rename included. Reads no file."""
    options = ("-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")
    output = repo.run("diff-tree", *options, "--end-of-options", base, head)
    return [decode_path(path) for path in output.split(b"\0")[:-1]]


def diff_commits(
    repo: Repo,
    base: str,
    head: str,
    limits: Limits,
    *,
    only: AbstractSet[str] | None = None,
    as_merged: bool = False,
) -> tuple[FileDiff, ...]:
    """Every file that differs between two commit ids, with a patch for those within `limits`.

    `only` keeps those with one of these paths, before or after. `as_merged` aligns lines as a merge does.
    """
    with scratch_for(repo, base, head) as scratch:
        files = _list_files(scratch, base, head, most_bytes := _COUNTED_UP_TO * limits.file_bytes)
        files = _with_huge_texts_restored(repo, files, most_bytes)
        if only is not None:
            files = [file for file in files if file.path in only or file.base_path in only]
        sizes = blob_sizes(repo, {blob for file in files for blob in _text_blobs(file)})
        files = list(_mark_omissions(files, sizes, limits))
        patches = _read_patches(scratch, files, *(_AS_MERGED if as_merged else ()))
    return tuple(replace(file, patch=patches.get(index, "")) for index, file in enumerate(files))


def diff_blobs(files: Sequence[FileDiff], blobs: Mapping[str, bytes]) -> list[FileDiff]:
    """`files` with their patches, where the contents are in `blobs` rather than in a repository."""
    with empty_scratch() as scratch:
        stream = b"".join(b"blob\ndata %d\n%b\n" % (len(content), content) for content in blobs.values())
        scratch.run("-c", "core.compression=0", "fast-import", "--quiet", "--depth=0", stdin=stream)
        patches = _read_patches(scratch, files)
    return [replace(file, patch=patches.get(index, "")) for index, file in enumerate(files)]


def _list_files(scratch: Scratch, base: str, head: str, most_bytes: int) -> list[FileDiff]:
    """A larger file is taken for binary: counting its lines would cost git ten times its size in memory."""
    command = ("-c", f"core.bigFileThreshold={most_bytes}", "diff-tree")
    options = ("-r", "-z", "--raw", "--numstat", "--find-renames", f"-l{_RENAME_CANDIDATES}")
    fields = iter(scratch.run(*command, *options, "--end-of-options", base, head).split(b"\0")[:-1])
    files: list[FileDiff] = []
    counts: list[tuple[bytes, bytes]] = []
    # All the raw records come first, then the line counts in the same order.
    for field in fields:
        if field.startswith(b":"):
            files.append(_parse_raw_record(field.decode(), fields))
            continue
        added, removed, path = field.split(b"\t", 2)
        counts.append((added, removed))
        if not path:
            next(fields), next(fields)  # The two paths of a rename.
    return [
        replace(file, is_binary=True)
        if added == b"-"
        else replace(file, added=int(added), removed=int(removed))
        for file, (added, removed) in zip(files, counts, strict=True)
    ]


def _with_huge_texts_restored(repo: Repo, files: list[FileDiff], most_bytes: int) -> list[FileDiff]:
    """So that they are named as too large. Their lines stay uncounted."""
    blobs = {file: _text_blobs(replace(file, is_binary=False)) for file in files if file.is_binary}
    sizes = blob_sizes(repo, {blob for each in blobs.values() for blob in each})

    def is_huge_text(file: FileDiff) -> bool:
        own = blobs.get(file, [])
        return any(sizes[blob] > most_bytes for blob in own) and all(
            starts_as_text(repo, blob) for blob in own
        )

    return [replace(file, is_binary=False) if is_huge_text(file) else file for file in files]


def _parse_raw_record(record: str, paths: Iterator[bytes]) -> FileDiff:
    old_mode, new_mode, old_id, new_id, letter = record.removeprefix(":").split()
    status = _STATUS_LETTERS.get(letter[0], FileStatus.MODIFIED)
    old_path = decode_path(next(paths)) if status is FileStatus.RENAMED else None
    return FileDiff(
        path=decode_path(next(paths)),
        old_path=old_path,
        status=status,
        added=0,
        removed=0,
        is_binary=False,
        old=None if status is FileStatus.ADDED else Entry(old_mode, old_id),
        new=None if status is FileStatus.DELETED else Entry(new_mode, new_id),
    )


def _text_blobs(file: FileDiff) -> list[str]:
    if file.is_binary:
        return []
    return [entry.object_id for entry in (file.old, file.new) if entry and not entry.is_submodule]


def _mark_omissions(
    files: Sequence[FileDiff], sizes: Mapping[str, int], limits: Limits
) -> Iterator[FileDiff]:
    allowance = Allowance(limits)
    for file in files:
        size = max((sizes[blob] for blob in _text_blobs(file)), default=0)
        omission = None if file.is_binary else allowance.spend(file.added + file.removed, size)
        yield replace(file, omission=omission)


def _read_patches(scratch: Scratch, files: Sequence[FileDiff], *options: str) -> dict[int, str]:
    """Patches by position in `files`.

    The wanted files are put in two flat trees under their positions. One diff of those covers
    exactly these files, and its output holds no path that would need unquoting.
    """
    wanted = {
        index: file
        for index, file in enumerate(files)
        if (file.added or file.removed) and file.old != file.new and not file.is_omitted
    }
    if not wanted:
        return {}
    before = "".join(_tree_row(index, file.old) for index, file in wanted.items() if file.old)
    after = "".join(_tree_row(index, file.new) for index, file in wanted.items() if file.new)
    trees = scratch.run("mktree", "--batch", stdin=f"{before}\n{after}\n".encode()).decode().split()
    _, *parts = _FILE_HEADER.split(scratch.run("diff-tree", "--patch", *options, *trees))

    patches: dict[int, str] = defaultdict(str)
    for index, section in zip(parts[::2], parts[1::2], strict=True):
        if (start := section.find(b"\n@@")) >= 0:
            # A file that becomes a submodule has two sections.
            patches[int(index)] += decode_text(section[start + 1 :])
    return patches


def _tree_row(index: int, entry: Entry) -> str:
    kind = "160000 commit" if entry.is_submodule else "100644 blob"
    return f"{kind} {entry.object_id}\t{index}\n"
