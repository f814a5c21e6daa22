"""A period cut into the rows of a figure."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Case, QuerySet, When

from reviewhub.insights.figures import Cell, Row
from reviewhub.insights.knowledge import Knowledge
from reviewhub.insights.scope import Scope
from reviewhub.insights.wording import day_in_words
from reviewhub.pulls.models import Stopwatch
from reviewhub.pulls.search_dates import DayRange

# With fewer, the 90th percentile is merely the longest wait.
FEWEST_TO_TRUST = 10

_DAYS_IN_A_ROW = {14: 2, 28: 7, 91: 7, 364: 28}


class Period:
    """Days before what is known are left out, since only their slowest pull requests are stored."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.known = scope, Knowledge.of(scope)
        self.whole = DayRange(max(scope.first_day, self.known.since), scope.today)
        length = _DAYS_IN_A_ROW[scope.days]
        starts = (scope.first_day + timedelta(days=offset) for offset in range(0, scope.days, length))
        parts = [DayRange(start, start + timedelta(days=length - 1)) for start in starts]
        self.unknown_parts = [part for part in parts if part.last < self.whole.first]
        self.parts = [
            DayRange(max(part.first, self.whole.first), part.last)
            for part in parts[len(self.unknown_parts) :]
        ]

    def stopwatches(self, goal: Stopwatch.Goal, column: str) -> QuerySet[Any]:
        """Those whose day in `column` is known and in the period. Each gains the index of its `part`."""
        rows = Stopwatch.objects.filter(
            self.whole.has_day(column), repository=self.scope.repository, goal=goal
        )
        cases = (When(**{f"{column}__lte": part.last}, then=index) for index, part in enumerate(self.parts))
        return rows.annotate(part=Case(*cases, default=0))

    def rows(self, cells: Sequence[Sequence[Cell]]) -> list[Row]:
        return [
            *(_row(part, [Cell()] * len(cells[0])) for part in self.unknown_parts),
            *(_row(part, each) for part, each in zip(self.parts, cells, strict=True)),
        ]

    def total(self, cells: Sequence[Cell]) -> Row:
        return _row(self.whole, cells)

    def when_empty(self, what: str) -> str:
        if not self.parts:
            return "This cannot be known yet."
        return f"No pull request has {what} since {day_in_words(self.whole.first)}."


def _row(days: DayRange, cells: Sequence[Cell]) -> Row:
    is_thin = any(cell.out_of and cell.out_of < FEWEST_TO_TRUST for cell in cells)
    note = "Too few to rely on" if is_thin else ""
    return Row(str(days).replace("..", " to "), cells, note=note, day=days.first)
