"""Lays out a figure whose rows are time. Every position is a percentage, from the top left."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby, pairwise

from reviewhub.insights.figures import Chart, Column, Unit
from reviewhub.insights.wording import written
from reviewhub.web.charts import Drawing, Entry, Line

MOST_STEPS = 4
WIDEST_COLUMN = 12
NARROW_SLOT = 8

_MINUTE, _HOUR, _DAY = 60, 3_600, 86_400
_DURATIONS = [_MINUTE, 10 * _MINUTE, _HOUR, 6 * _HOUR, *(days * _DAY for days in (1, 7, 30, 120, 400))]


@dataclass(frozen=True)
class Mark:
    entry: Entry
    line: Line
    x: float
    y: float
    width: float = 0
    height: float = 0


@dataclass(frozen=True)
class Series:
    column: Column
    points: list[Mark]
    joins: list[tuple[Mark, Mark]]


@dataclass(frozen=True)
class Scale:
    ticks: dict[float, str]
    y_of: Callable[[float], float]


class Plot:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self._lines = drawing, drawing.lines
        self._slot = 100 / len(self._lines)
        if drawing.figure.chart == Chart.LINES:
            drawn = (entry for line in self._lines for entry in line.drawn)
            self._scale = _time_scale([entry.size for entry in drawn if entry.cell.value is not None])
        else:
            self._scale = _count_scale(drawing.tallest_stack)

    @property
    def description(self) -> str:
        known = [line for line in self._lines if not line.is_unknown]
        ends = dict.fromkeys(line.description for line in known[:1] + known[-1:])
        return f"{self.drawing.figure.title}. {'. '.join(ends)}. The table has every value."

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self._scale.y_of(value), text) for value, text in self._scale.ticks.items()]

    @property
    def days(self) -> Iterator[tuple[float, str, str]]:
        """Three fit on a phone."""
        last = len(self._lines) - 1
        # The outermost of many narrow columns have no room for a label that is centred.
        anchors = {0: "start", last: "end"} if self._slot < NARROW_SLOT else {}
        for place in dict.fromkeys([0, last // 2, last]):
            if day := self._lines[place].row.day:
                yield self._centre(place), anchors.get(place, "middle"), f"{day.day} {day:%b}"

    @property
    def gaps(self) -> Iterator[tuple[float, float, float]]:
        """The left, the middle and the width of each run of rows that are unknown."""
        start = 0.0
        for is_gap, run in groupby(self._lines, key=lambda line: line.is_unknown):
            width = self._slot * len(list(run))
            if is_gap:
                yield start, start + width / 2, width
            start += width

    @property
    def blocks(self) -> Iterator[Mark]:
        width = min(self._slot * 0.8, WIDEST_COLUMN)
        for place, line in enumerate(self._lines):
            for part in line.stacked(max(self._scale.ticks)):
                left, top = self._centre(place) - width / 2, 100 - part.start - part.length
                yield Mark(part.entry, line, left, top, width, part.length)

    @property
    def series(self) -> Iterator[Series]:
        """No line leads to a lower bound, or across a gap: it would show a value that nobody measured."""
        for index, column in reversed(list(enumerate(self.drawing.drawn_columns))):
            points = [self._point(line.drawn[index], line, place) for place, line in enumerate(self._lines)]
            exact = [None if each is None or each.entry.cell.is_lower_bound else each for each in points]
            yield Series(column, list(filter(None, points)), [(a, b) for a, b in pairwise(exact) if a and b])

    @property
    def has_bounds(self) -> bool:
        return any(entry.cell.is_lower_bound for line in self._lines for entry in line.drawn)

    def _point(self, entry: Entry, line: Line, place: int) -> Mark | None:
        if entry.cell.value is None:
            return None
        return Mark(entry, line, self._centre(place), self._scale.y_of(entry.size))

    def _centre(self, place: int) -> float:
        return self._slot * (place + 0.5)


def _count_scale(most: float) -> Scale:
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    step = next(step for step in steps if step * MOST_STEPS >= most)
    top = step * max(math.ceil(most / step), 1)
    ticks = {float(value): written(value, Unit.COUNT) for value in range(0, top + 1, step)}
    return Scale(ticks, lambda value: 100 - 100 * value / top)


def _time_scale(sizes: list[float]) -> Scale:
    """Logarithmic, since a median of hours often goes with a 90th percentile of weeks."""
    least = max((each for each in _DURATIONS[:-1] if each <= min(sizes, default=0)), default=_DURATIONS[0])
    most = min((each for each in _DURATIONS if each > max([least, *sizes])), default=_DURATIONS[-1])

    def y_of(seconds: float) -> float:
        return 100 - 100 * math.log(min(max(seconds, least), most) / least, most / least)

    shown = (each for each in _DURATIONS if least <= each <= most)
    return Scale({each: written(timedelta(seconds=each), Unit.DURATION) for each in shown}, y_of)
