"""Says in plain words what history holds for a person."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from reviewers.routing.changes import SWEEPING_FILES
from reviewers.routing.comparison import Comparison
from reviewers.routing.ranker import Ranking
from reviewers.routing.similarity import Ints, folders_of

# Nearly everyone has worked in a folder that so many changes touch, once there are enough to tell.
WIDEST_FOLDER_SHARE = 0.25
FEW_CHANGES = 20
LEAST_LIKENESS_ELSEWHERE = 0.3
LEAST_REVIEWS_OF_AUTHOR = 2

Found = tuple[str, set[str]]  # A phrase, and the files of this change that it shows them to know.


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
        self._paths = sorted(set(comparison.change.paths))
        postings = [self._history.touching.get(path, b"") for path in self._paths]
        # A row for each past change to each of its files.
        self._changes_to_files = np.frombuffer(b"".join(postings), np.int64)
        self._files_changed = np.repeat(np.arange(len(postings)), np.fromiter(map(len, postings), int))

        # Each person is then looked up among the few changes that bear on this one.
        bears = (comparison.shared_files > 0) | (comparison.words >= LEAST_LIKENESS_ELSEWHERE)
        for _, touches in self._nearest_folders:
            bears |= touches > 0
        bears &= np.array(self._history.sizes) <= math.log(SWEEPING_FILES)
        self._work = {"Reviewed": comparison.reviews.among(bears), "Wrote": comparison.writings.among(bears)}
        self._reviews_of_author = Counter(comparison.reviews.among(comparison.same_author)[0].tolist())

    def of(self, person: int) -> Record:
        record = Record()
        if (number := self._history.person_numbers.get(person)) is None:
            return record
        for verb, (people, all_changes) in self._work.items():
            if len(changes := all_changes[people == number]):
                phrase, paths = (
                    self._in_files(changes) or self._in_folder(changes) or self._elsewhere(changes)
                )
                record.reasons.append(f"{verb} {phrase}")
                record.known_paths |= paths
        if (count := self._reviews_of_author[number]) >= LEAST_REVIEWS_OF_AUTHOR:
            record.reasons.append(f"Reviewed {_earlier(count)} by this author")
        return record

    def _in_files(self, changes: Ints) -> Found | None:
        if not (count := int(np.count_nonzero(self._comparison.shared_files[changes]))):
            return None
        is_theirs = np.zeros(len(self._history.changes), bool)
        is_theirs[changes] = True
        by_file = np.bincount(self._files_changed[is_theirs[self._changes_to_files]])
        files, best_known = {self._paths[n] for n in np.flatnonzero(by_file)}, self._paths[by_file.argmax()]
        place = best_known if len(files) == 1 else f"{len(files)} of these files, such as {best_known}"
        return f"{_earlier(count)} to {place}", files

    def _in_folder(self, changes: Ints) -> Found | None:
        for folder, touches in self._nearest_folders:
            if count := int(np.count_nonzero(touches[changes])):
                return f"{_earlier(count)} in {folder}", {
                    path for path in self._paths if path.startswith(folder)
                }
        return None

    def _elsewhere(self, changes: Ints) -> Found:
        closest = self._history.changes[changes[self._comparison.words[changes].argmax()]]
        return (
            f"a similar change, to {closest.paths[0]}" if closest.paths else "a change with a similar title",
            set(),
        )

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


def _earlier(count: int) -> str:
    return f"{count:,} earlier change{'s' if count != 1 else ''}"
