"""Finds the files of a commit that hold a word.

`git grep` reads the whole tree each time, which suits a process that reviews one change. A worker comes
back to the same files again and again, so from a repository's second commit on it keeps an index of them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from threading import Lock

from reviewhub.git import tree
from reviewhub.git.command import GitError
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry

_WORD = re.compile(r"\w+", re.ASCII)  # As git sees one.
_WORD_BREAKS = bytes(code if _WORD.match(chr(code)) else ord(" ") for code in range(256))
_CAPACITY = 80_000_000  # Bytes, as are the next four.
_COST_OF_A_KEY = 180
_COST_OF_A_MENTION = 10
_LARGEST_FILE = 2_000_000
_MOST_AT_ONCE = 60_000_000


class _Index:
    def __init__(self) -> None:
        self.lock = Lock()
        self._holders: dict[bytes, list[str]] = defaultdict(list)  # Blob ids by word.
        self._blobs: set[str] = set()
        self._size = 0
        self._first_commits: dict[Path, str] = {}
        self._too_large: set[tuple[Path, tuple[str, ...]]] = set()

    def covers(
        self, repo: Repo, commit: str, blobs: set[str], suffixes: tuple[str, ...], tick: Callable[[], float]
    ) -> bool:
        """Takes in the files that it lacks, if they fit and that is likely to pay."""
        is_first = self._first_commits.setdefault(repo.path, commit) == commit
        if is_first or (repo.path, suffixes) in self._too_large:
            return False
        try:
            sizes = tree.blob_sizes(repo, blobs - self._blobs)
        except GitError:
            return False  # A clone that leaves out its largest files can still be searched by git.
        if sum(sizes.values()) > _MOST_AT_ONCE or max(sizes.values(), default=0) > _LARGEST_FILE:
            self._too_large.add((repo.path, suffixes))
            return False
        for blob, content in tree.read_sized_blobs(repo, sizes).items():
            tick()
            self._add(blob, set(content.translate(_WORD_BREAKS).split()))
            if self._size > _CAPACITY:
                if self._blobs <= blobs:
                    self._too_large.add((repo.path, suffixes))
                self._holders, self._blobs, self._size = defaultdict(list), set(), 0
                return False
        return True

    def holding(self, words: Collection[str]) -> set[str]:
        return {blob for word in words for blob in self._holders.get(word.encode(), ())}

    def _add(self, blob: str, words: set[bytes]) -> None:
        known = len(self._holders)
        for word in words:
            self._holders[word].append(blob)
        self._blobs.add(blob)
        self._size += (len(self._holders) - known + 1) * _COST_OF_A_KEY + len(words) * _COST_OF_A_MENTION


_index = _Index()


def search(
    repo: Repo,
    commit: str,
    entries: Mapping[str, Entry],
    names: Collection[str],
    suffixes: tuple[str, ...],
    seconds_left: Callable[[], float],
) -> list[str]:
    """The paths among `entries` that hold one of `names`. A name of several words counts as its longest."""
    words = {max(found, key=len) for name in names if (found := _WORD.findall(name))}
    blobs = {
        path: entry.object_id
        for path, entry in entries.items()
        if path.endswith(suffixes) and entry.is_regular_file
    }
    if not (words and blobs):
        return []
    with _index.lock:
        if _index.covers(repo, commit, set(blobs.values()), suffixes, seconds_left):
            holders = _index.holding(words)
            return [path for path, blob in blobs.items() if blob in holders]
    found = tree.paths_mentioning(repo, commit, words, suffixes=suffixes, timeout=seconds_left())
    return [path for path in found if path in blobs]
