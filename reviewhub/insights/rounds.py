"""How often a reviewer's approval merges with no further round."""

from collections import Counter
from dataclasses import replace

from django.db.models import Count

from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Unit
from reviewhub.insights.periods import Period
from reviewhub.insights.wording import written
from reviewhub.pulls.models import Stopwatch
from reviewhub.pulls.search_dates import DayRange

Rounds = Stopwatch.Rounds

_UNMERGED = ""
_ENDINGS = {
    Rounds.NONE: Column("Merged as approved", fill=Fill.SOLID),
    Rounds.UNKNOWN: Column("Cannot be told", fill=Fill.DOTTED),
    Rounds.MORE: Column("After a further round", fill=Fill.STRIPED),
    _UNMERGED: Column("Closed unmerged", fill=Fill.PALE),
}


def figure(period: Period) -> Figure:
    empty = Figure(
        "rounds",
        "Approvals that merge with no further round",
        "Ended",
        [Column("No further round", Unit.SHARE), Column("Pull requests"), *_ENDINGS.values()],
        rows=[],
        leads_with_total=True,
        chart=Chart.COLUMNS,
        summary="Of those that a reviewer made ready for a committer, and that have since merged or closed.",
        notes=[
            "A round is new code, a request for changes, a question that the author answered, or being sent "
            "back. A pure rebase is none. Where ReviewHub never compared the two heads, a rebase "
            "cannot be told from an edit."
        ],
        when_empty=period.when_empty("merged or closed after a reviewer's approval"),
    )
    parts = [Counter[str]() for _ in period.parts]
    ended = period.stopwatches(Stopwatch.Goal.MERGE, "stopped_on")
    for part, rounds, count in ended.values_list("part", "rounds").annotate(count=Count("*")):
        parts[part][rounds] = count
    if not any(parts):
        return empty
    rows = period.rows([_cells(*each) for each in zip(period.parts, parts, strict=True)])
    return replace(empty, rows=rows, total=period.total(_cells(period.whole, sum(parts, Counter()))))


def _cells(days: DayRange, tally: Counter[str]) -> list[Cell]:
    search, count = f"closed:{days} ready:*", tally.total()
    endings = (
        Cell(tally[ending], f"{search} {f'rounds:{ending}' if ending else 'is:unmerged'}")
        for ending in _ENDINGS
    )
    return [_share(tally, search), Cell(count, search), *endings]


def _share(tally: Counter[str], search: str) -> Cell:
    """Those that cannot be told make it a range."""
    count, sure, unsure = tally.total(), tally[Rounds.NONE], tally[Rounds.UNKNOWN]
    if unsure == count:
        return Cell(out_of=count)
    note = f"at most {written((sure + unsure) / count, Unit.SHARE)}" if unsure else ""
    return Cell(sure / count, search, out_of=count, is_lower_bound=bool(unsure), note=note)
