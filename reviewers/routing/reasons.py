"""Says in plain words what history holds for a person."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from reviewers.routing.comparison import Comparison, Work
from reviewers.routing.ranker import Ranking
from reviewers.routing.similarity import Ints, folders_of

# Nearly everyone has worked in a folder that so many changes touch, once there are enough to tell.
WIDEST_FOLDER_SHARE = 0.25
FEW_CHANGES = 20
# Whoever reformats a project learns nothing of its files.
SWEEPING_FILES = 200
LEAST_LIKENESS_ELSEWHERE = 0.3
LEAST_REVIEWS_OF_AUTHOR = 2


@dataclass
class Record:
    """Empty for someone who is merely active."""

    reasons: list[str] = field(default_factory=list)
    known_paths: set[str] = field(default_factory=set)


def backed(ranking: Ranking, most: int) -> list[int]:
    """The best of those for whom there is a reason to show."""
    records, claimed = Records(ranking.comparison), {claim.person for claim in ranking.claims}
    deep_enough = ranking.people[: 3 * most]
    return list(islice((each for each in deep_enough if each in claimed or records.of(each).reasons), most))


class Records:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._history = comparison, comparison.history
        self._paths = frozenset(comparison.change.paths)

    def of(self, person: int) -> Record:
        record = Record()
        if (number := self._history.person_numbers.get(person)) is None:
            return record
        reviewed, written = (
            _changes_of(work, number) for work in (self._comparison.reviews, self._comparison.writings)
        )
        for verb, changes in (("Reviewed", reviewed), ("Wrote", written)):
            read = changes[self._is_focused[changes]]
            if found := self._in_files(read) or self._in_folder(read) or self._elsewhere(read):
                record.reasons.append(f"{verb} {found[0]}")
                record.known_paths |= found[1]
        if (count := np.count_nonzero(self._comparison.same_author[reviewed])) >= LEAST_REVIEWS_OF_AUTHOR:
            record.reasons.append(f"Reviewed {_earlier(count)} by this author")
        return record

    def _in_files(self, changes: Ints) -> tuple[str, set[str]] | None:
        touching = changes[self._comparison.shared_files[changes] > 0].tolist()
        files = Counter(
            path for n in touching for path in self._paths.intersection(self._history.changes[n].paths)
        )
        if not files:
            return None
        best_known = min(files, key=lambda path: (-files[path], path))
        place = best_known if len(files) == 1 else f"{len(files)} of these files, such as {best_known}"
        return f"{_earlier(len(touching))} to {place}", set(files)

    def _in_folder(self, changes: Ints) -> tuple[str, set[str]] | None:
        for folder, touches in self._nearest_folders:
            if count := np.count_nonzero(touches[changes]):
                return f"{_earlier(count)} in {folder}", {
                    path for path in self._paths if path.startswith(folder)
                }
        return None

    def _elsewhere(self, changes: Ints) -> tuple[str, set[str]] | None:
        likeness = self._comparison.words[changes]
        if likeness.max(initial=0) < LEAST_LIKENESS_ELSEWHERE:
            return None
        closest = self._history.changes[changes[likeness.argmax()]]
        return (
            f"a similar change, to {closest.paths[0]}" if closest.paths else "a change with a similar title",
            set(),
        )

    @cached_property
    def _is_focused(self) -> NDArray[np.bool_]:
        return np.array(self._history.sizes) <= math.log(SWEEPING_FILES)

    @cached_property
    def _nearest_folders(self) -> list[tuple[str, Ints]]:
        """The innermost folders with a past, that hold most of the change."""
        with_a_past = (
            next((folder for folder in folders_of(path) if self._has_a_past(folder)), None)
            for path in self._comparison.change.paths
        )
        widest = max(FEW_CHANGES, WIDEST_FOLDER_SHARE * len(self._history.changes))
        folders = Counter(
            folder for folder in with_a_past if folder and len(self._history.touching[folder]) <= widest
        )
        return [(folder, self._comparison.touching([folder])) for folder, _ in folders.most_common(5)]

    def _has_a_past(self, place: str) -> bool:
        is_in_history = self._comparison.change.id in self._history.change_numbers
        return len(self._history.touching.get(place, ())) > is_in_history


def _changes_of(work: Work, person: int) -> Ints:
    changes: Ints = work.changes[work.people == person]
    return changes


def _earlier(count: int | np.integer) -> str:
    return f"{count:,} earlier change{'s' if count != 1 else ''}"
