"""How long pull requests wait for a first response, and for their merge."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta

from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Unit
from reviewhub.insights.periods import Period
from reviewhub.insights.survival import percentiles
from reviewhub.pulls.models import Stopwatch
from reviewhub.pulls.search_dates import DayRange

Goal, Result = Stopwatch.Goal, Stopwatch.Result
Seconds = defaultdict[str, list[float]]  # By result.

_PERCENTILES = {
    0.5: Column("Median", Unit.DURATION, Fill.SOLID),
    0.9: Column("90th percentile", Unit.DURATION, Fill.STRIPED),
}


@dataclass(frozen=True)
class _Wait:
    goal: Stopwatch.Goal
    title: str
    summary: str
    note: str
    start: str  # The filter for the day on which it began.
    row_heading: str
    start_in_words: str
    results: dict[Stopwatch.Result, tuple[str, str]]  # Each one's heading and search.


_WAITS = [
    _Wait(
        Goal.RESPONSE,
        "Time to first response",
        "From being opened, or leaving draft, to the first review or comment from the roster.",
        "Those with no response count for as long as they have waited. Bots are left out, "
        "as authors and as responders.",
        "reviewable",
        "Reviewable",
        "been opened for review",
        {
            Result.REACHED: ("Had a response", "response:given"),
            Result.WAITING: ("Still waiting", "response:awaited"),
            Result.DROPPED: ("Closed with none", "response:none"),
        },
    ),
    _Wait(
        Goal.MERGE,
        "From ready for a committer to merge",
        "From the first approval by a reviewer to the merge, through any further round.",
        "Those not merged count for as long as they have waited. Bots' pull requests are left out, "
        "and so are those that a committer approved first.",
        "ready",
        "Ready",
        "become ready for a committer",
        {
            Result.REACHED: ("Merged", "is:merged"),
            Result.WAITING: ("Still open", "is:open"),
            Result.DROPPED: ("Closed unmerged", "is:unmerged"),
        },
    ),
]


def figures(period: Period) -> list[Figure]:
    return [_figure(period, wait) for wait in _WAITS]


def _figure(period: Period, wait: _Wait) -> Figure:
    figure = Figure(
        wait.goal.value,
        wait.title,
        wait.row_heading,
        [
            *_PERCENTILES.values(),
            Column("Pull requests"),
            *(Column(name) for name, _ in wait.results.values()),
        ],
        rows=[],
        leads_with_total=True,
        chart=Chart.LINES,
        summary=wait.summary,
        notes=[wait.note, *period.known.limits(period.scope)],
        warnings=period.known.warnings,
        when_empty=period.when_empty(wait.start_in_words),
    )
    parts = _seconds_by_part(period, wait.goal)
    if not any(parts):
        return figure
    whole: Seconds = defaultdict(list)
    for part in parts:
        for result, seconds in part.items():
            whole[result] += seconds
    rows = period.rows([_cells(wait, *each) for each in zip(period.parts, parts, strict=True)])
    return replace(figure, rows=rows, total=period.total(_cells(wait, period.whole, whole)))


def _seconds_by_part(period: Period, goal: Stopwatch.Goal) -> list[Seconds]:
    """The few that run are read apart, because reading a time from each of the rest would double the cost."""
    parts: list[Seconds] = [defaultdict(list) for _ in period.parts]
    rows, columns = period.stopwatches(goal, "started_on"), ("part", "result", "seconds")
    for part, result, seconds in rows.filter(running_since=None).values_list(*columns):
        parts[part][result].append(seconds)
    for part, result, seconds, since in rows.exclude(running_since=None).values_list(
        *columns, "running_since"
    ):
        parts[part][result].append(seconds + max((period.scope.now - since).total_seconds(), 0))
    return parts


def _cells(wait: _Wait, days: DayRange, seconds: Seconds) -> list[Cell]:
    search, count = f"{wait.start}:{days}", sum(map(len, seconds.values()))
    times = [Cell(out_of=0)] * len(_PERCENTILES)
    if count:
        cut_short = seconds[Result.WAITING] + seconds[Result.DROPPED]
        times = [
            Cell(timedelta(seconds=each.seconds), search, out_of=count, is_lower_bound=not each.is_reached)
            for each in percentiles(seconds[Result.REACHED], cut_short, list(_PERCENTILES))
        ]
    results = (Cell(len(seconds[result]), f"{search} {term}") for result, (_, term) in wait.results.items())
    return [*times, Cell(count, search), *results]
