"""Turns signals into each person's chance of reviewing, and learns from who did."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from reviewers.routing.comparison import highest
from reviewers.routing.signals import SIGNALS
from reviewers.routing.similarity import Floats

SHORTLIST = 30
# How firmly the first weights are held, and how many reviews back the weights remember.
FIRMNESS = 5
MEMORY = 500
HALF_TRUSTED_REVIEWS = 10

_GIT_WEIGHTS = np.array([signal.git_weight for signal in SIGNALS])


@dataclass(frozen=True)
class Lesson:
    """The likeliest people for a change, with their signals, kept until its reviewers are known."""

    people: list[int]
    signals: Floats


class Weights:
    """A softmax over people, corrected by one Newton step for each reviewed change."""

    def __init__(
        self,
        learned: Mapping[str, float] | None = None,
        *,
        firmness: float = FIRMNESS,
        memory: float = MEMORY,
    ) -> None:
        # Weights that were learned for other signals mean nothing for these.
        usable = learned if learned and learned.keys() == {signal.name for signal in SIGNALS} else {}
        self._values = np.array([usable.get(signal.name, signal.first_weight) for signal in SIGNALS], float)
        self._first_certainty = firmness * np.eye(len(SIGNALS))
        self._certainty = self._first_certainty.copy()
        self._memory = memory

    def by_name(self) -> dict[str, float]:
        return {signal.name: float(value) for signal, value in zip(SIGNALS, self._values, strict=True)}

    def chances(self, signals: Floats, *, reviews_known: int) -> Floats:
        """The first few reviews would otherwise outweigh years of commits."""
        trust = reviews_known / (reviews_known + HALF_TRUSTED_REVIEWS)
        return trust * _softmax(signals, self._values) + (1 - trust) * _softmax(signals, _GIT_WEIGHTS)

    def learn(self, lesson: Lesson, reviewers: Collection[int]) -> None:
        """Raise the chance that the first pick is any one of those who reviewed."""
        signals = lesson.signals
        expected = _softmax(signals, self._values)
        found = expected * [person in reviewers for person in lesson.people]
        if not found.any():
            return
        typical = expected @ signals
        self._certainty += (self._first_certainty - self._certainty) / self._memory
        self._certainty += (signals.T * expected) @ signals - np.outer(typical, typical)
        self._values += np.linalg.solve(self._certainty, (found / found.sum()) @ signals - typical)


def _softmax(signals: Floats, weights: Floats) -> Floats:
    """It adds up to 1 over the shortlist, so a crowd of passers-by takes nothing from the regulars."""
    scores = signals @ weights
    odds: Floats = np.exp(scores - scores.max(initial=0)) * signals.any(axis=1)
    return odds / (float(odds[highest(odds, SHORTLIST)].sum()) or 1)
