"""One change, set against all of history."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reviewers.routing import similarity
from reviewers.routing.changes import DAY, HOUR, Change
from reviewers.routing.history import History, Ledger
from reviewers.routing.similarity import Floats, Ints

NEAREST = 60
NEAREST_HALF_LIFE_DAYS = PRECEDENT_HALF_LIFE_DAYS = 365

_BY_HOURS_APART = np.exp(2 * np.cos((np.arange(24) + 0.5) * np.pi / 12) - 2)


class Work:
    """A ledger as it bears on one change."""

    def __init__(self, ledger: Ledger, *, now: float, headcount: int, without: int | None) -> None:
        self.changes: Ints = np.array(ledger.changes)
        self.people: Ints = np.array(ledger.people)
        self.parts: Floats = np.array(ledger.parts)
        self.days: Floats = np.maximum(now - np.array(ledger.times), 0) / DAY
        if without is not None:
            others = self.changes != without
            self.changes, self.people = self.changes[others], self.people[others]
            self.parts, self.days = self.parts[others], self.days[others]
        self._headcount = headcount
        self._faded: dict[float, Floats] = {}

    def among(self, chosen: NDArray[np.bool_]) -> tuple[Ints, Ints]:
        """The people and the changes of the rows that are about those changes."""
        rows = chosen[self.changes]
        return self.people[rows], self.changes[rows]

    def lately(self, relevance: Floats | None, half_life_days: float) -> Floats:
        """By person, their work on past changes, each weighed by its relevance and its age."""
        if half_life_days not in self._faded:
            self._faded[half_life_days] = self.parts * _halved(self.days / half_life_days)
        faded = self._faded[half_life_days]
        weights = faded if relevance is None else faded * relevance[self.changes]
        return similarity.totals(self.people, weights, self._headcount)

    def latest(self, chosen: NDArray[np.bool_] | None, half_life_rows: float) -> Floats:
        """Aged by how many came after, so that it keeps pace with a busy project and a quiet one alike."""
        rows = np.arange(len(self.people)) if chosen is None else np.flatnonzero(chosen[self.changes])
        rows = rows[::-1][: round(20 * half_life_rows)]
        # The people of one change are in no order, so they are all of one age.
        is_next_change = np.diff(self.changes[rows], prepend=-1) != 0
        ages = np.maximum.accumulate(np.arange(len(rows)) * is_next_change)
        return similarity.totals(self.people[rows], _halved(ages / half_life_rows), self._headcount)


class Comparison:
    """Its arrays have an item for each past change. A change that is itself in the history is left out."""

    def __init__(self, history: History, change: Change, now: float) -> None:
        self.history, self.change, self._now = history, change, now
        self._itself = history.change_numbers.get(change.id)
        self.author = None if change.author is None else history.person_numbers.get(change.author)
        self.reviews, self.writings = (
            Work(ledger, now=now, headcount=len(history.people), without=self._itself)
            for ledger in (history.reviews, history.writings)
        )

    @cached_property
    def places(self) -> Floats:
        likeness = self.history.by_places.likeness(similarity.place_terms(self.change.paths))
        if self._itself is not None:
            likeness[self._itself] = 0
        return likeness

    @cached_property
    def words(self) -> Floats:
        return self.history.by_words.likeness(similarity.word_terms(self.change.paths, self.change.title))

    @cached_property
    def close_places(self) -> Floats:
        return np.square(self.places) * self.places

    @cached_property
    def close_words(self) -> Floats:
        return np.square(self.words) * self.words

    @cached_property
    def shared_files(self) -> Ints:
        return self.touching(set(self.change.paths))

    def touching(self, places: Iterable[str]) -> Ints:
        """How many of these files or folders each past change touches."""
        numbers = b"".join(self.history.touching.get(place, b"") for place in places)
        return np.bincount(np.frombuffer(numbers, np.int64), minlength=len(self.history.changes))

    @cached_property
    def precedent(self) -> float:
        """How much work like this others have done. One recent change to the same files gives 1."""
        # `places` discounts a much-changed file, which tells people apart badly. It is still precedent.
        overlap = np.square(self.shared_files) / np.exp(np.array(self.history.sizes) + self.change.size)
        alike = np.maximum(np.square(self.places), overlap)
        work = self.reviews.lately(alike, PRECEDENT_HALF_LIFE_DAYS) + self.writings.lately(
            alike, PRECEDENT_HALF_LIFE_DAYS
        )
        return float(work.sum() - (0 if self.author is None else work[self.author]))

    @cached_property
    def nearest(self) -> Floats:
        """By rank among the most alike, which holds however alike those are."""
        days = np.maximum(self._now - np.array(self.history.opened_at), 0) / DAY
        best = highest(self.places * _halved(days / NEAREST_HALF_LIFE_DAYS), NEAREST)
        weights = np.zeros(len(self.places))
        weights[best] = (self.places[best] > 0) / (3 + np.arange(len(best)))
        return weights

    @cached_property
    def same_author(self) -> NDArray[np.bool_]:
        authors = np.array(self.history.authors)
        return np.zeros(len(authors), bool) if self.author is None else np.equal(authors, self.author)

    @cached_property
    def peers(self) -> Floats:
        """Some people look after newcomers, and others review old hands."""
        return _closeness(self.history.seniorities, self.history.seniority(self.change.author))

    @cached_property
    def sizes(self) -> Floats:
        return _closeness(self.history.sizes, self.change.size)

    @cached_property
    def hours(self) -> Floats:
        """Those who review what is opened at this time of day are awake when its author is."""
        hours = (np.array(self.history.opened_at) - self.change.at) // HOUR
        weights: Floats = _BY_HOURS_APART[hours.astype(np.int64) % 24]
        return weights


def highest(values: Floats, count: int) -> Ints:
    """The positions of the highest values, best first. Of equals, the later comes first."""
    least = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    positions = np.flatnonzero(values >= least)[::-1]
    return positions[np.argsort(-values[positions], kind="stable")[:count]]


def _closeness(theirs: Sequence[float], ours: float) -> Floats:
    closeness: Floats = np.exp(-np.abs(np.array(theirs) - ours))
    return closeness


def _halved(times: Floats) -> Floats:
    return np.exp2(-np.minimum(times, 60))  # Arithmetic on numbers that have all but vanished is slow.
