"""Everything that a rule may look at, and the record of what could not be looked at."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar, cast

from reviewhub.analysis import mentions, paths
from reviewhub.analysis.change import Change
from reviewhub.analysis.globs import PathFilter
from reviewhub.analysis.paths import Language
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.git.diff import Omission
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits

T = TypeVar("T")

_OMISSIONS = {
    Omission.FILE_SIZE: "Larger than the limit of {0.file_bytes:,} bytes (REVIEWHUB_MAX_FILE_BYTES)",
    Omission.FILE_COUNT: "Past the limit of {0.change_files:,} on files (REVIEWHUB_MAX_CHANGE_FILES)",
    Omission.LINE_COUNT: "Past the limit of {0.change_lines:,} on changed lines (REVIEWHUB_MAX_CHANGE_LINES)",
    Omission.TOTAL_SIZE: "Past the limit on the total size of the changed files",
}


class OutOfTime(Exception):
    pass


class Scope:
    """One change under review. Walking its files raises `OutOfTime` once the time is up."""

    def __init__(self, change: Change, limits: Limits) -> None:
        self.change = change
        self.left_out: dict[str, set[str]] = defaultdict(set)  # Paths by reason.
        self.questions: list[str] = []  # Real doubts, which are no findings.
        self.limits = limits
        self._whole = self
        self._deadline = time.monotonic() + limits.analysis_seconds
        self._shared: dict[object, Any] = {}
        self._base_paths = {diff.path: diff.base_path for diff in change.files}
        for diff in change.files:
            if diff.omission and diff.new:
                self.leave_out(diff.path, self._explain(diff.omission))
            elif diff.is_binary and diff.new and paths.language_of(diff.path).is_parsed:
                self.leave_out(diff.path, "Holds NUL bytes, or did before, so it was not read as text")
        # The changed text files within the limits, deleted and generated ones included.
        self.files = self._in_view = self._read_changed_files()

    def narrowed(self, path_filter: PathFilter, *, whole_files: bool) -> "Scope":
        """The same change, for one rule: `written` gives only the files that it is to look at."""
        view = copy.copy(self)
        view._in_view = [
            file for file in self.files if file.path in path_filter and not (whole_files and file.is_fragment)
        ]
        return view

    def leave_out(self, path: str, reason: str) -> None:
        """Makes the report partial."""
        self.left_out[reason].add(path)

    def seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return seconds

    def shared(self, compute: Callable[["Scope"], T]) -> T:
        """`compute(self)`, worked out once for all the rules that ask."""
        if compute not in self._shared:
            self._shared[compute] = compute(self._whole)
        return cast(T, self._shared[compute])

    def base_path(self, path: str) -> str:
        """What a file of the head was called in the base. A rename leaves this unchanged."""
        return self._base_paths.get(path, path)

    def written(self, *languages: Language, generated: bool = False) -> Iterator[tuple[ChangedFile, Source]]:
        """Each file that the change adds or edits, with its new text. No language means all."""
        for file in self._in_view:
            self.seconds_left()
            if (
                file.head
                and (generated or file.is_authored)
                and (not languages or file.language in languages)
            ):
                yield file, file.head

    @property
    def head_tree(self) -> dict[str, Entry]:
        return self.shared(_head_tree)

    @property
    def base_tree(self) -> dict[str, Entry]:
        return self.shared(_base_tree)

    @property
    def gone_paths(self) -> list[str]:
        """The files of the base that the change deletes or renames."""
        written = {diff.path for diff in self.change.files if diff.new}
        return [diff.base_path for diff in self.change.files if diff.old and diff.base_path not in written]

    def read(self, entries: Mapping[str, Entry], *, may_be_data: bool = False) -> dict[str, Source]:
        """The regular files among `entries`. One that is too large is left out of the review, or is data."""
        blob_ids = {path: entry.object_id for path, entry in entries.items() if entry.is_regular_file}
        contents = self.change.read_blobs(set(blob_ids.values()), self.limits.file_bytes)
        sources = {}
        for path, blob_id in blob_ids.items():
            if blob_id in contents:
                sources[path] = Source.decode(path, blob_id, contents[blob_id])
            elif not may_be_data:
                self.leave_out(path, self._explain(Omission.FILE_SIZE))
        return sources

    def read_one(self, path: str, tree: Mapping[str, Entry], *, may_be_data: bool = False) -> Source | None:
        """None if `tree` lacks it, or `read` would leave it out."""
        return self.read({path: tree[path]}, may_be_data=may_be_data).get(path) if path in tree else None

    def bystanders(
        self, words: Collection[str], *, suffixes: tuple[str, ...], may_be_data: bool = False
    ) -> Iterator[Source]:
        """The project's own files that the change leaves alone, and that hold one of `words` whole."""
        if not words or self.change.repo is None:
            return
        commit, untouched = self.change.head or self.change.base, self.shared(_untouched)
        found = mentions.search(self.change.repo, commit, untouched, words, suffixes, self.seconds_left)
        own = (
            path for path in found if not paths.is_fixture(path) and not paths.is_vendored_or_generated(path)
        )
        for source in self.read({path: untouched[path] for path in own}, may_be_data=may_be_data).values():
            self.seconds_left()
            yield source

    def _read_changed_files(self) -> list[ChangedFile]:
        diffs = [diff for diff in self.change.files if not diff.is_binary and not diff.is_omitted]
        base = self.read({diff.base_path: diff.old for diff in diffs if diff.old})
        head = self.read({diff.path: diff.new for diff in diffs if diff.new})
        return [
            ChangedFile(
                diff,
                base=base.get(diff.base_path) if diff.old else None,
                head=head.get(diff.path),
                is_fragment=diff.path in self.change.fragments,
            )
            for diff in diffs
        ]

    def _explain(self, omission: Omission) -> str:
        return _OMISSIONS[omission].format(self.limits)


def _untouched(scope: Scope) -> dict[str, Entry]:
    return scope.change.untouched_files()


def _head_tree(scope: Scope) -> dict[str, Entry]:
    return scope.shared(_untouched) | {diff.path: diff.new for diff in scope.change.files if diff.new}


def _base_tree(scope: Scope) -> dict[str, Entry]:
    return scope.shared(_untouched) | {diff.base_path: diff.old for diff in scope.change.files if diff.old}
