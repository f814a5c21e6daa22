"""Rebuilds both sides of the files in a patch. Nothing is written to a repository."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from reviewhub.git import tree
from reviewhub.git.diff import Allowance, FileDiff, FileStatus, Omission, diff_blobs
from reviewhub.git.patches import contents
from reviewhub.git.patches.contents import DoesNotApply
from reviewhub.git.patches.histories import History
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits

_REGULAR = "100644"
_SUBMODULE = "160000"
_SOME_BINARY = b"\0"
_BYTES_THAT_GIT_SNIFFS = 8_000
# What a line that the patch does not show counts for, so that a huge line number meets the size limits.
_BYTES_IN_AN_UNSEEN_LINE = 16


@dataclass
class Rebuilt:
    files: list[FileDiff] = field(default_factory=list)
    blobs: dict[str, bytes] = field(default_factory=dict)
    fragments: set[str] = field(default_factory=set)
    is_committed: bool = False  # The commit is the new side, not the old one.

    def add(self, history: History, sides: tuple[bytes, bytes], mode: str, omission: Omission | None) -> None:
        old, new = (
            self._hold(own_mode or mode, content)
            for own_mode, content in zip(history.modes, sides, strict=True)
        )
        file = _describe(history, old, new, omission)
        is_binary = any(b"\0" in side[:_BYTES_THAT_GIT_SNIFFS] for side in sides)
        self.files.append(replace(file, is_binary=is_binary))

    def _hold(self, mode: str, content: bytes) -> Entry:
        kind = b"commit" if mode == _SUBMODULE else b"blob"  # git refuses a blob's id for a submodule.
        stored = b"%b %d\0%b" % (kind, len(content), content)
        entry = Entry(mode, hashlib.sha1(stored, usedforsecurity=False).hexdigest())
        self.blobs[entry.object_id] = content
        return entry


def as_fragments(histories: Sequence[History], limits: Limits) -> Rebuilt:
    """From the patch alone, which shows only added, deleted and short files whole."""
    rebuilt, allowance = Rebuilt(), Allowance(limits)
    for history in histories:
        if history.is_binary:
            rebuilt.add(history, (_SOME_BINARY, _SOME_BINARY), _REGULAR, None)
        elif omission := allowance.spend(history.added + history.removed, _likely_size(history)):
            unread = Entry(_REGULAR, "")
            rebuilt.files.append(_describe(history, unread, unread, omission))
        else:
            rebuilt.add(history, contents.fragments(history), _REGULAR, None)
            if history.source and not _is_whole(rebuilt.files[-1], history):
                rebuilt.fragments.add(history.path)
    return replace(rebuilt, files=diff_blobs(rebuilt.files, rebuilt.blobs))


def of_versions(path: str, before: bytes, after: bytes) -> Rebuilt:
    """One file, from its two sides rather than from a patch. It is new if `before` is empty."""
    rebuilt = Rebuilt()
    old, new = rebuilt._hold(_REGULAR, before) if before else None, rebuilt._hold(_REGULAR, after)
    status = FileStatus.MODIFIED if before else FileStatus.ADDED
    # Only a file with some changed line is compared. The true counts come from its patch.
    unread = FileDiff(path, None, status, added=1, removed=0, is_binary=False, old=old, new=new)
    (file,) = diff_blobs([unread], rebuilt.blobs)
    counted = replace(file, added=file.patch.count("\n+"), removed=file.patch.count("\n-"))
    return replace(rebuilt, files=[counted])


def on_commit(histories: Sequence[History], repo: Repo, commit: str, limits: Limits) -> Rebuilt:
    """With whole files. Raises `DoesNotApply` unless the patch fits `commit`, or is already in it."""
    entries = tree.list_tree(repo, commit)
    paths = {path for history in histories for path in (history.source, history.path) if path in entries}
    wanted = {entries[path].object_id for path in paths if not entries[path].is_submodule}
    stored = tree.read_blobs(repo, wanted, limits.file_bytes)
    backwards = _looks_committed(histories, entries)
    try:
        rebuilt = _apply(histories, entries, stored, limits, backwards=backwards)
    except DoesNotApply:
        rebuilt = _apply(histories, entries, stored, limits, backwards=not backwards)
    return replace(rebuilt, files=diff_blobs(rebuilt.files, rebuilt.blobs))


def _apply(
    histories: Sequence[History],
    entries: Mapping[str, Entry],
    stored: Mapping[str, bytes],
    limits: Limits,
    *,
    backwards: bool,
) -> Rebuilt:
    rebuilt, allowance = Rebuilt(is_committed=backwards), Allowance(limits)
    vacated = {history.new_path if backwards else history.old_path for history in histories}
    for history in histories:
        start, end = (history.new_path, history.old_path) if backwards else (history.source, history.new_path)
        is_taken = end in entries and end not in vacated
        if (start and start not in entries) or is_taken or ".." in history.path.split("/"):
            raise DoesNotApply(history.path)
        entry = entries[start] if start else None
        mode = entry.mode if entry else _REGULAR
        if history.is_binary:
            rebuilt.add(history, (_SOME_BINARY, _SOME_BINARY), mode, None)
        elif entry and entry.object_id not in stored:
            omission = None if entry.is_submodule else Omission.FILE_SIZE
            rebuilt.files.append(_describe(history, entry, entry, omission))
        else:
            known = stored[entry.object_id] if entry else b""
            other = contents.replay(history, known, backwards=backwards)
            if other and not (history.source if backwards else history.new_path):
                raise DoesNotApply(history.path)  # The file has more in it than the patch knows of.
            omission = allowance.spend(history.added + history.removed, max(len(known), len(other)))
            rebuilt.add(history, (other, known) if backwards else (known, other), mode, omission)
    return rebuilt


def _looks_committed(histories: Sequence[History], entries: Mapping[str, Entry]) -> bool:
    """A patch with little context can fit both ways. Blob ids decide, else the way that checks more lines."""

    def holds(path: str | None, short_id: str) -> bool:
        return bool(path and short_id and path in entries and entries[path].object_id.startswith(short_id))

    votes = sum(
        holds(history.new_path, history.edits[-1].new_id) - holds(history.source, history.edits[0].old_id)
        for history in histories
    )
    return (votes or sum(history.added - history.removed for history in histories)) > 0


def _is_whole(file: FileDiff, history: History) -> bool:
    """Hunks that cover a file give the blob id that the patch names."""
    named_id = history.edits[-1].new_id
    return file.new is None or bool(named_id and file.new.object_id.startswith(named_id))


def _likely_size(history: History) -> int:
    unseen = max((max(hunk.old_start, hunk.new_start) for hunk in history.hunks), default=0)
    rows = [row for hunk in history.hunks for row in hunk.rows]
    shown = max(sum(len(line) for sign, line in rows if sign != other) for other in (b"+", b"-"))
    return shown + unseen * _BYTES_IN_AN_UNSEEN_LINE


def _describe(history: History, old: Entry, new: Entry, omission: Omission | None) -> FileDiff:
    if history.new_path is None:
        status = FileStatus.DELETED
    elif history.old_path is None:
        status = FileStatus.ADDED
    else:
        status = FileStatus.MODIFIED if history.old_path == history.path else FileStatus.RENAMED
    return FileDiff(
        path=history.new_path or history.old_path or history.path,
        old_path=history.old_path if status is FileStatus.RENAMED else None,
        status=status,
        added=history.added,
        removed=history.removed,
        is_binary=False,
        omission=omission,
        old=old if history.old_path else None,
        new=new if history.new_path else None,
    )
