"""The open pull requests, by whom they wait for: now, by stage and by area, and day by day."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from django.db.models import Count

from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Row
from reviewhub.insights.knowledge import NEVER, Knowledge
from reviewhub.insights.scope import USUAL_DAYS, Scope
from reviewhub.pulls import flow
from reviewhub.pulls.models import Side, Stage, Stay
from reviewhub.pulls.search_terms import term

Sides = Counter[str]

_FILLS = {Side.US: Fill.SOLID, Side.AUTHOR: Fill.STRIPED, Side.NEITHER: Fill.PALE, Side.UNKNOWN: Fill.DOTTED}
_COLUMNS = [*(Column(side.label, fill=fill) for side, fill in _FILLS.items()), Column("All")]
_UNKNOWN_COLUMN = list(_FILLS).index(Side.UNKNOWN)
_NOTHING_OPEN = "No pull request is open."
_DAY = timedelta(days=1)


def figures(scope: Scope) -> list[Figure]:
    known = Knowledge.of(scope)
    return [_tidied(each(scope, known)) for each in (_by_stage, _trend, _by_area)]


def _by_stage(scope: Scope, known: Knowledge) -> Figure:
    counts = _count_by(scope, "stage")
    rows = [
        Row(stage.label, _cells_now(counts[(stage,)], f"stage:{stage}", known))
        for stage in Stage
        if (stage,) in counts
    ]
    return Figure(
        "stages",
        "Open now, by stage",
        "Stage",
        _COLUMNS,
        rows,
        total=Row("All", _cells_now(sum(counts.values(), Sides()), "is:open", known)),
        leads_with_total=True,
        chart=Chart.BARS,
        summary="Red CI or a conflict can leave one with its author, whatever its stage.",
        warnings=known.warnings,
        when_empty=_NOTHING_OPEN,
    )


def _by_area(scope: Scope, known: Knowledge) -> Figure:
    counts = _count_by(scope, "areas__area__name", "areas__area__slug")
    unplaced = counts.pop((None, None), None)
    rows = [
        Row(str(name), _cells_now(sides, term("area", slug), known))
        for (name, slug), sides in sorted(counts.items(), key=lambda each: (-each[1].total(), each[0]))
    ]
    if rows and unplaced:
        rows.append(Row("In no area", _cells_now(unplaced, "no:area", known)))
    return Figure(
        "areas",
        "Open now, by area",
        "Area",
        _COLUMNS,
        rows,
        chart=Chart.BARS,
        summary="One that lies in several areas counts in each.",
        when_empty="No open pull request is in an area. Areas come from the roster."
        if unplaced
        else _NOTHING_OPEN,
    )


def _count_by(scope: Scope, *columns: str) -> dict[tuple[str | None, ...], Sides]:
    counts: dict[tuple[str | None, ...], Sides] = defaultdict(Sides)
    groups = scope.pulls.open().annotate(side=flow.present_side()).order_by().values_list(*columns, "side")
    for *key, side, count in groups.annotate(count=Count("*")):
        counts[tuple(key)][side] = count
    return counts


def _cells_now(sides: Sides, search: str, known: Knowledge) -> list[Cell]:
    cells = {side: Cell(sides[side], f"{search} side:{side}") for side in _FILLS}
    if known.reviews_since == NEVER:  # an unseen review may have left any of them with its author
        seen = cells[Side.AUTHOR]
        cells[Side.AUTHOR] = Cell(seen.value, seen.search, is_lower_bound=True) if seen.value else Cell()
    return [*cells.values(), Cell(sides.total(), search)]


def _trend(scope: Scope, known: Knowledge) -> Figure:
    is_daily = scope.days <= USUAL_DAYS
    shown = [scope.today - _DAY * back for back in range(0, scope.days, 1 if is_daily else 7)][::-1]
    counts = _open_at_nightfall(scope, shown)
    rows = [
        Row(str(day), _cells_on(day, sides, scope, known), day=day)
        for day, sides in zip(shown, counts, strict=True)
    ]
    return Figure(
        "trend",
        "Open, day by day" if is_daily else "Open, week by week",
        "Day",
        _COLUMNS,
        rows if any(sides.total() for sides in counts) else [],
        chart=Chart.COLUMNS,
        summary="At the end of each day that is shown, in UTC.",
        notes=known.limits(scope),
        when_empty="No pull request was open in this period.",
    )


def _open_at_nightfall(scope: Scope, days: list[date]) -> list[Sides]:
    """From the stays that last, back through each day's moves. So older history is never read."""
    stays = Stay.objects.filter(repository=scope.repository)
    sides = Sides(dict(stays.filter(until=None).values_list("side").annotate(count=Count("*"))))
    moves: list[tuple[date, str, int]] = []
    for column, sign in (("since", 1), ("until", -1)):
        groups = stays.filter(**{f"{column}__gt": days[0]}).values_list(column, "side")
        moves += ((day, side, sign * count) for day, side, count in groups.annotate(count=Count("*")))
    moves.sort()
    latest_first = []
    for day in reversed(days):
        while moves and moves[-1][0] > day:
            _, side, change = moves.pop()
            sides[side] -= change
        latest_first.append(sides.copy())
    return latest_first[::-1]


def _cells_on(day: date, sides: Sides, scope: Scope, known: Knowledge) -> list[Cell]:
    if day == scope.today:
        return _cells_now(sides, "is:open", known)
    if day + _DAY < known.closings_since:
        return [Cell()] * len(_COLUMNS)
    cells = {side: Cell(sides[side], f"side:{side}@{day}") for side in _FILLS}
    if day < known.reviews_since:
        unsure = (Side.US, Side.AUTHOR, Side.UNKNOWN)
        search = "side:" + ",".join(f"{side}@{day}" for side in unsure)
        cells |= {Side.US: Cell(), Side.AUTHOR: Cell()}
        cells[Side.UNKNOWN] = Cell(sum(sides[side] for side in unsure), search)
    return [*cells.values(), Cell(sides.total(), f"open-on:{day}")]


def _tidied(figure: Figure) -> Figure:
    has_unknowns = any(row.cells[_UNKNOWN_COLUMN].value for row in figure.rows)
    return figure if has_unknowns else figure.without_column(_UNKNOWN_COLUMN)
