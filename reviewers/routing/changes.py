"""A project's past, and the order in which it became known. Times are Unix seconds."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

HOUR = 3_600
DAY = 24 * HOUR
# A change to more is a reformatting or a botched rebase, and tells little of anyone or anything.
SWEEPING_FILES = 200


@dataclass(frozen=True)
class Change:
    """What is known of a change when it is opened."""

    id: str
    at: float
    author: int | None
    title: str
    paths: Sequence[str]

    @property
    def size(self) -> float:
        return math.log(len(self.paths) or 1)


@dataclass(frozen=True)
class Past:
    """A change, and what became of it."""

    change: Change
    written_at: float | None  # From when it counts as its author's work. None for never.
    reviewers: Sequence[int] = ()
    reviewed_at: float = 0


class News(IntEnum):
    OPENED = auto()
    WRITTEN = auto()
    REVIEWED = auto()


def unfold(pasts: Iterable[Past]) -> Iterator[tuple[News, Past]]:
    """Take changes oldest first, and tell before each only what happened strictly before it."""
    untold: list[tuple[float, int, News, Past]] = []
    for index, past in enumerate(pasts):
        while untold and untold[0][0] < past.change.at:
            yield heapq.heappop(untold)[2:]
        yield News.OPENED, past
        if past.written_at is not None and past.written_at <= past.change.at:
            yield News.WRITTEN, past
        elif past.written_at is not None:
            heapq.heappush(untold, (past.written_at, index, News.WRITTEN, past))
        if past.reviewers:
            heapq.heappush(untold, (past.reviewed_at, index, News.REVIEWED, past))
    while untold:
        yield heapq.heappop(untold)[2:]
