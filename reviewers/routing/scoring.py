"""How well rankings agree with who really reviewed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

DEPTH = 10
WARM_UP_PERCENT = 10


@dataclass(frozen=True)
class Figures:
    """Each but the first is a share of the changes scored."""

    scored: int
    first: float  # The first pick reviewed it.
    top_three: float
    reciprocal_rank: float
    unranked: float
    busiest_pick: float  # First picks that went to the most picked person.
    busiest_reviewer: float  # The same for real reviews, a change being split among its reviewers.

    @classmethod
    def of(cls, outcomes: Sequence[tuple[Sequence[int], Collection[int]]]) -> Self:
        """From each change's ranking and reviewers, oldest first. The first tenth only warms up."""
        outcomes = outcomes[warm_up(len(outcomes)) :]
        places = []
        first_picks: Counter[int] = Counter()
        reviews: dict[int, float] = defaultdict(float)
        for ranking, reviewers in outcomes:
            places += [place for place, person in enumerate(ranking[:DEPTH], 1) if person in reviewers][:1]
            first_picks.update(ranking[:1])
            for person in reviewers:
                reviews[person] += 1 / len(reviewers)
        count = len(outcomes)
        return cls(
            scored=count,
            first=places.count(1) / count,
            top_three=sum(place <= 3 for place in places) / count,
            reciprocal_rank=sum(1 / place for place in places) / count,
            unranked=1 - first_picks.total() / count,
            busiest_pick=max(first_picks.values(), default=0) / count,
            busiest_reviewer=max(reviews.values(), default=0) / count,
        )


def warm_up(count: int) -> int:
    return count * WARM_UP_PERCENT // 100
