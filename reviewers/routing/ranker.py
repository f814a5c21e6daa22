"""The one ranker: history and claims give each person's fit, and load lowers their place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewers.routing import signals
from reviewers.routing.changes import Change
from reviewers.routing.claims import Claim
from reviewers.routing.comparison import Comparison, highest
from reviewers.routing.history import History
from reviewers.routing.learning import SHORTLIST, Lesson, Weights

# With this much work on the very same files, or more on like ones, history has half of its full weight.
HALF_TRUSTED_AT = 2
LEAST_TRUST = 0.05
# This many open reviews halve a person's score.
HALVING_LOAD = 12


@dataclass(frozen=True)
class Ranking:
    people: list[int]  # Best first, never the author.
    fits: Mapping[int, float]
    from_history: Mapping[int, float]  # That part of each fit.
    claims: Sequence[Claim]
    comparison: Comparison
    lesson: Lesson


class Ranker:
    def __init__(self, history: History, weights: Weights) -> None:
        self.history, self.weights = history, weights

    def rank(
        self, change: Change, *, now: float, load: Mapping[int, int], claims: Sequence[Claim] = ()
    ) -> Ranking:
        comparison = Comparison(self.history, change, now)
        measured = signals.measure(comparison)
        chances = self.weights.chances(measured, reviews_known=len(comparison.reviews.people))
        people = np.array(self.history.people, np.int64)
        shortlist = highest(chances, SHORTLIST)

        trust = max(LEAST_TRUST, comparison.precedent / (comparison.precedent + HALF_TRUSTED_AT))
        # What a project says goes stale, so it matters most where history has least to tell.
        claims = [replace(claim, weight=claim.weight * (1 - trust / 2)) for claim in claims]
        whole = max(1, trust + sum(claim.weight for claim in claims))
        likely = highest(chances, int(np.count_nonzero(chances)))
        from_history = dict(
            zip(people[likely].tolist(), (chances[likely] * trust / whole).tolist(), strict=True)
        )
        fits = dict(from_history)
        for claim in claims:
            fits[claim.person] = fits.get(claim.person, 0) + claim.weight / whole

        scores = dict(fits)
        if change.author in scores:
            del scores[change.author]
        for person in scores.keys() & load.keys():
            scores[person] /= 1 + load[person] / HALVING_LOAD
        return Ranking(
            people=sorted(scores, key=scores.__getitem__, reverse=True),
            fits=fits,
            from_history=from_history,
            claims=claims,
            comparison=comparison,
            lesson=Lesson(people[shortlist].tolist(), measured[shortlist]),
        )
