"""Who has worked on which paths."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain

HALF_LIFE = timedelta(days=180)
FOLDER_WEIGHT = 0.35
# Added to each place's total, so that being the only one to have touched a file once is not mastery.
DOUBT = 0.5


@dataclass(frozen=True)
class Work:
    """One person wrote, or reviewed, one past change."""

    person: int
    at: datetime
    paths: Sequence[str]


@dataclass
class Familiarity:
    """How well one person knows a set of paths."""

    score: float = 0
    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)


class Experience:
    def __init__(self, history: Iterable[Work]) -> None:
        works = [work for work in history if work.paths]
        self._weights: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._changes: dict[tuple[str, int], list[int]] = defaultdict(list)
        latest = max((work.at for work in works), default=None)
        for index, work in enumerate(works):
            age = (latest or work.at) - work.at
            # A sweep over a hundred files teaches less about each than a change to one.
            weight = 0.5 ** (age / HALF_LIFE) / math.sqrt(len(work.paths))
            for place in {*work.paths, *chain.from_iterable(map(_folders, work.paths))}:
                self._weights[place][work.person] += weight
                self._changes[place, work.person].append(index)

    def familiarity(self, paths: Sequence[str]) -> dict[int, Familiarity]:
        """Each person's share of the past work on these files and on the folders nearest to them."""
        result: dict[int, Familiarity] = defaultdict(Familiarity)
        for path in paths:
            for person, share in self._shares(path):
                result[person].score += (1 - FOLDER_WEIGHT) * share / len(paths)
                result[person].files.append(path)
        nearest = Counter(next((f for f in _folders(path) if f in self._weights), "") for path in paths)
        for folder, count in nearest.most_common():
            for person, share in self._shares(folder):
                result[person].score += FOLDER_WEIGHT * share * count / len(paths)
                result[person].folders.append(folder)
        return dict(result)

    def count_changes(self, person: int, places: Iterable[str]) -> int:
        return len({change for place in places for change in self._changes.get((place, person), ())})

    def _shares(self, place: str) -> Iterator[tuple[int, float]]:
        weights = self._weights.get(place, {})
        total = sum(weights.values()) + DOUBT
        return ((person, weight / total) for person, weight in weights.items())


def _folders(path: str) -> Iterator[str]:
    """Innermost first, each with its final slash."""
    while path := path.rpartition("/")[0]:
        yield f"{path}/"
