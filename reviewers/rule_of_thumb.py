"""How far a contributor is from the numbers that usually come before a nomination."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

NEAR = 2 / 3


@dataclass(frozen=True)
class Rule:
    """So many merged and reviewed pull requests, or so many reviewed alone."""

    merged: int = 15
    reviewed: int = 30
    reviewed_alone: int = 45

    def __str__(self) -> str:
        both = f"{self.merged} merged and {self.reviewed} reviewed pull requests"
        return f"{both}, or {self.reviewed_alone} reviewed"


@dataclass(frozen=True)
class Tally:
    merged: int = 0
    reviewed: int = 0
    lacks_reviews: bool = False  # Some source does not give them, so there may be more.

    @property
    def reviewed_in_words(self) -> str:
        if not self.lacks_reviews:
            return f"{self.reviewed:,}"
        return f"at least {self.reviewed:,}" if self.reviewed else "unknown"

    def __str__(self) -> str:
        return f"Merged: {self.merged:,}. Reviewed: {self.reviewed_in_words}."


class Nearness(StrEnum):
    PAST = "Past the rule of thumb"
    NEAR = "Near it"
    UNDER_WAY = "On the way"


@dataclass(frozen=True)
class Progress:
    tally: Tally
    rule: Rule

    @cached_property
    def share(self) -> float:
        """From 0 to 1, by the better of the two ways. No number of merges makes up for a review."""
        tally, rule = self.tally, self.rule
        both = min(tally.merged, rule.merged) + min(tally.reviewed, rule.reviewed)
        return max(both / (rule.merged + rule.reviewed), min(tally.reviewed / rule.reviewed_alone, 1))

    @property
    def is_met(self) -> bool:
        return self.share == 1

    @property
    def nearness(self) -> Nearness:
        if self.is_met:
            return Nearness.PAST
        return Nearness.NEAR if self.share >= NEAR else Nearness.UNDER_WAY

    @property
    def shortfall(self) -> str:
        """The shortest way to the rule, such as "2 more merged and 5 more reviewed". Empty once it is met."""
        tally, rule = self.tally, self.rule
        both = {
            "merged": max(rule.merged - tally.merged, 0),
            "reviewed": max(rule.reviewed - tally.reviewed, 0),
        }
        alone = {"reviewed": max(rule.reviewed_alone - tally.reviewed, 0)}
        shortest = min(alone, both, key=lambda way: sum(way.values()))
        return " and ".join(f"{count} more {kind}" for kind, count in shortest.items() if count)
