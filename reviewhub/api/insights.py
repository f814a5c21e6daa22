"""The figures of the lead's view."""

from datetime import date, timedelta

from ninja import Path, Router, Schema
from pydantic import Field

from reviewhub.api.auth import ViewerRequest
from reviewhub.api.lookups import Json, RepositoryPath
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.insights.figures import Cell, Figure, Row, Unit
from reviewhub.insights.scope import Scope, read_days
from reviewhub.insights.tabs import TABS
from reviewhub.insights.wording import address_of
from reviewhub.pulls.models import Repository
from reviewhub.workflow.refusals import Missing

router = Router(tags=["insights"])


class TabPath(RepositoryPath):
    tab: str


class CellOut(Schema):
    value: int | float | str | None = Field(description="Null is unknown. Durations are in seconds.")
    is_lower_bound: bool
    note: str
    search: str | None = Field(description="The `q` that lists the pull requests behind it.")
    url: str | None
    listed: int | None = Field(description="How long that list is.")


class ColumnOut(Schema):
    label: str
    unit: Unit


class RowOut(Schema):
    label: str
    note: str
    cells: list[CellOut]


class FigureOut(Schema):
    key: str
    title: str
    summary: str
    notes: list[str]
    warnings: list[str]
    columns: list[ColumnOut]
    rows: list[RowOut]
    total: RowOut | None


class TabOut(Schema):
    since: date | None = Field(description="The period's first day, if the figures have a period.")
    figures: list[FigureOut]


@router.get("/repos/{owner}/{name}/insights/{tab}", response={200: TabOut} | READ_REFUSALS)
def get_insights(request: ViewerRequest, at: Path[TabPath], days: str = "") -> Json:
    """The figures of one tab, over the last `days` where they have a period."""
    scope = Scope(at.repository(request.auth), request.auth, read_days(days))
    if (tab := TABS.get(at.tab)) is None:
        raise Missing(f"There is no such tab. Use one of {', '.join(TABS)}.")
    return {
        "since": scope.first_day if tab.has_period else None,
        "figures": [_figure(figure, scope.repository) for figure in tab.figures(scope)],
    }


def _figure(figure: Figure, repository: Repository) -> Json:
    return vars(figure) | {
        "rows": [_row(row, repository) for row in figure.rows],
        "total": figure.total and _row(figure.total, repository),
    }


def _row(row: Row, repository: Repository) -> Json:
    return vars(row) | {"cells": [_cell(cell, repository) for cell in row.cells]}


def _cell(cell: Cell, repository: Repository) -> Json:
    return vars(cell) | {
        "value": round(cell.value.total_seconds()) if isinstance(cell.value, timedelta) else cell.value,
        "search": cell.search or None,
        "url": address_of(cell, repository) or None,
        "listed": cell.listed,
    }
