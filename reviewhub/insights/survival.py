"""Percentiles of waits, some of which have not ended (the Kaplan-Meier estimate)."""

from collections.abc import Sequence
from typing import NamedTuple

# A product of fractions may miss an exact half by a rounding error.
_TOLERANCE = 1e-9


class Percentile(NamedTuple):
    seconds: float
    is_reached: bool  # If not, it is only known to be more than `seconds`.


def percentiles(
    ended: Sequence[float], cut_short: Sequence[float], shares: Sequence[float]
) -> list[Percentile]:
    """For each share, in rising order, the shortest time within which that share of the waits end.

    A wait that was cut short counts for as long as it was seen to last. There must be at least one wait.
    """
    ended, cut_short = sorted(ended), sorted(cut_short)
    found: list[Percentile] = []
    total, gone, lasting = len(ended) + len(cut_short), 0, 1.0
    for earlier, seconds in enumerate(ended):
        while gone < len(cut_short) and cut_short[gone] < seconds:
            gone += 1
        lasting *= 1 - 1 / (total - earlier - gone)
        while lasting <= 1 - shares[len(found)] + _TOLERANCE:
            found.append(Percentile(seconds, is_reached=True))
            if len(found) == len(shares):
                return found
    longest = Percentile(max(ended[-1:] + cut_short[-1:]), is_reached=False)
    return found + [longest] * (len(shares) - len(found))
