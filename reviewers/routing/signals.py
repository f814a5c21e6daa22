"""What history can say for a person. Each signal is their share of one kind of past work."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reviewers.routing.comparison import Comparison
from reviewers.routing.similarity import Floats

# Added to each total, so that all of next to nothing is no large share.
DOUBT = 0.001


@dataclass(frozen=True)
class Signal:
    name: str
    first_weight: float  # Until a project's own reviews correct it. benchmarks/routing_weights.py fits these.
    measure: Callable[[Comparison], Floats]
    git_weight: float = 0  # For while few reviews are known, and authorship is all there is.


SIGNALS = (
    Signal("reviewed nearest changes", 2.1, lambda c: c.reviews.lately(c.nearest, 60)),
    Signal("reviewed same words", 2.2, lambda c: c.reviews.lately(c.close_words, 365)),
    Signal("reviewed peers here", 1.4, lambda c: c.reviews.lately(c.places * c.peers, 365)),
    Signal("reviewed peers here this week", 0.5, lambda c: c.reviews.lately(c.places * c.peers, 7)),
    Signal("reviewed peers this week", 1.0, lambda c: c.reviews.lately(c.peers, 7)),
    Signal("reviewed this author", 0.3, lambda c: c.reviews.lately(c.same_author.astype(float), 60)),
    Signal("reviewed this author last", 0.5, lambda c: c.reviews.latest(c.same_author, 2)),
    Signal("reviewed at this size", 1.2, lambda c: c.reviews.lately(c.sizes, 60)),
    Signal("reviewed at this hour", 0.7, lambda c: c.reviews.lately(c.hours, 60)),
    Signal("gave the last reviews", 0.8, lambda c: c.reviews.latest(None, 3)),
    Signal("gave recent reviews", 1.2, lambda c: c.reviews.latest(None, 30)),
    Signal("reviews everything", -2.8, lambda c: c.reviews.lately(None, 365)),
    Signal("wrote close paths", 1.0, lambda c: c.writings.lately(c.close_places, 365)),
    Signal("wrote same words", 0.8, lambda c: c.writings.lately(c.close_words, 365), git_weight=4.0),
    Signal("wrote like paths lately", 1.2, lambda c: c.writings.lately(c.places, 14), git_weight=3.6),
    # From git alone these two predict well, but by putting the busiest authors before the experts.
    Signal("wrote in the last days", 0.7, lambda c: c.writings.lately(None, 2)),
    Signal("writes everywhere", -1.5, lambda c: c.writings.lately(None, 90)),
)


def measure(comparison: Comparison) -> Floats:
    """A row for each person, and a column for each signal. The author's own work is nobody's share."""
    amounts = np.array([signal.measure(comparison) for signal in SIGNALS]).T
    if comparison.author is not None:
        amounts[comparison.author] = 0
    shares: Floats = amounts / (amounts.sum(axis=0) + DOUBT)
    # The root makes the step from nothing to a little count for more than that from much to more.
    return np.sqrt(shares)
