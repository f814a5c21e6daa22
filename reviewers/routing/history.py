"""Who has written and reviewed which changes, indexed for comparing a new change with all of them."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from reviewers.routing import similarity
from reviewers.routing.changes import Change, News, Past, unfold

NOBODY = -1


@dataclass
class Ledger:
    """One kind of work: a row for each person's part in each change, in the order of becoming known."""

    changes: "array[int]" = field(default_factory=lambda: array("q"))
    people: "array[int]" = field(default_factory=lambda: array("q"))
    times: "array[float]" = field(default_factory=lambda: array("d"))
    parts: "array[float]" = field(default_factory=lambda: array("d"))

    def credit(self, change: int, people: Sequence[int], at: float) -> None:
        for person in people:
            self.changes.append(change)
            self.people.append(person)
            self.times.append(at)
            self.parts.append(1 / math.sqrt(len(people)))  # One voice in a crowd counts for less.


class History:
    """Changes and people are numbered from 0 as they appear, and the arrays hold those numbers."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.people: list[int] = []
        self.change_numbers: dict[str, int] = {}
        self.person_numbers: dict[int, int] = {}
        self.authors = array("q")
        self.opened_at = array("d")
        self.sizes = array("d")
        self.seniorities = array("d")  # Of each change's author, at the time.
        self.reviews, self.writings = Ledger(), Ledger()
        self.by_places, self.by_words = similarity.Index(), similarity.Index()
        self.touching: dict[str, array[int]] = defaultdict(lambda: array("q"))  # By file, and by folder.
        self._deeds: Counter[int] = Counter()

    @classmethod
    def of(cls, pasts: Iterable[Past]) -> Self:
        history = cls()
        for news, past in unfold(pasts):
            history.hear(news, past)
        return history

    def hear(self, news: News, past: Past) -> None:
        change = past.change
        if news == News.OPENED:
            self._add(change)
        elif news == News.REVIEWED:
            self._credit(self.reviews, change, past.reviewers, past.reviewed_at)
            self._deeds.update(past.reviewers)
        elif change.author is not None and past.written_at is not None:
            self._credit(self.writings, change, [change.author], past.written_at)

    def seniority(self, person: int | None) -> float:
        """0 for a newcomer, and one more each time that their changes and reviews nearly treble."""
        return 0 if person is None else math.log1p(self._deeds[person])

    def _add(self, change: Change) -> None:
        number = self.change_numbers[change.id] = len(self.changes)
        self.changes.append(change)
        self.authors.append(NOBODY if change.author is None else self._number_of(change.author))
        self.opened_at.append(change.at)
        self.sizes.append(change.size)
        self.seniorities.append(self.seniority(change.author))
        self.by_places.add(similarity.place_terms(change.paths))
        self.by_words.add(similarity.word_terms(change.paths, change.title))
        for place in {*change.paths, *chain.from_iterable(map(similarity.folders_of, change.paths))}:
            self.touching[place].append(number)
        if change.author is not None:
            self._deeds[change.author] += 1

    def _credit(self, ledger: Ledger, change: Change, people: Sequence[int], at: float) -> None:
        ledger.credit(self.change_numbers[change.id], [self._number_of(person) for person in people], at)

    def _number_of(self, person: int) -> int:
        if person not in self.person_numbers:
            self.person_numbers[person] = len(self.people)
            self.people.append(person)
        return self.person_numbers[person]
