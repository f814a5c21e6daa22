"""Points and stretches of time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from reviewhub.workflow.turns.facts import EventFact, ReviewFact, pointer


@dataclass(frozen=True, order=True)
class Moment:
    at: datetime
    what: str = ""
    is_estimate: bool = False
    event_id: int | None = pointer()

    @classmethod
    def of(cls, fact: EventFact | ReviewFact, what: str = "") -> Self:
        return cls(fact.at, what, isinstance(fact, EventFact) and fact.time_is_estimate, fact.event_id)


@dataclass(frozen=True)
class Stretch:
    start: Moment
    end: Moment | None  # None while it lasts.

    def covers(self, at: datetime) -> bool:
        return self.start.at <= at and (self.end is None or at < self.end.at)


def earliest(*moments: Moment | None) -> Moment | None:
    return min(filter(None, moments), default=None)


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same time, in order and with no overlap."""
    result: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: each.start):
        last = result[-1] if result else None
        if last is None or (last.end and last.end.at < stretch.start.at):
            result.append(stretch)
        else:
            result[-1] = Stretch(last.start, last.end and stretch.end and max(last.end, stretch.end))
    return result


def time_within(stretches: Iterable[Stretch], since: datetime) -> timedelta:
    """How much of the time after `since` the finished stretches cover."""
    parts = (each.end.at - max(each.start.at, since) for each in merged(stretches) if each.end)
    return sum((part for part in parts if part > timedelta()), timedelta())
