"""A figure as a plain value. Its chart, its table, its CSV and its JSON are all drawn from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import Self

Value = int | float | timedelta | str


class Unit(StrEnum):
    COUNT = "count"  # int
    SHARE = "share"  # float, from 0 to 1
    DURATION = "duration"  # timedelta
    TEXT = "text"  # str


class Fill(StrEnum):
    """How a column is drawn. Each differs in pattern as well as colour, so that it reads in greyscale."""

    SOLID = "solid"
    STRIPED = "striped"
    PALE = "pale"
    DOTTED = "dotted"


class Chart(StrEnum):
    BARS = "bars"  # Stacked, one beside each row of the table.
    COLUMNS = "columns"  # Stacked, with the rows as time from left to right.
    LINES = "lines"  # One for each column, with the rows as time.


@dataclass(frozen=True)
class Cell:
    """A value, and the list behind it: a `search` of the queue, or else the `address` of another page."""

    value: Value | None = None  # None is unknown.
    search: str = ""
    address: str = ""
    out_of: int | None = None  # The length of the list, where the value is not that.
    is_lower_bound: bool = False
    note: str = ""  # Why it is unknown, or not to be trusted.
    when_unknown: str = "unknown"

    @property
    def listed(self) -> int | None:
        return self.value if self.out_of is None and isinstance(self.value, int) else self.out_of


@dataclass(frozen=True)
class Column:
    label: str
    unit: Unit = Unit.COUNT
    fill: Fill | None = None  # Without one, it is left out of the chart.


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[Cell]
    address: str = ""
    note: str = ""
    day: date | None = None  # Where the rows are time.


@dataclass(frozen=True)
class Figure:
    key: str  # Names it in addresses.
    title: str
    row_heading: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    total: Row | None = None
    leads_with_total: bool = False
    chart: Chart | None = None
    summary: str = ""  # What it shows, in a sentence.
    notes: Sequence[str] = ()  # What it leaves out, or cannot tell.
    warnings: Sequence[str] = ()  # Why it may mislead. A page shows each once, on top.
    when_empty: str = "Nothing to show yet."

    @property
    def all_rows(self) -> list[Row]:
        return [*self.rows, self.total] if self.total else list(self.rows)

    def without_column(self, place: int) -> Self:
        def narrowed(row: Row) -> Row:
            return replace(row, cells=[*row.cells[:place], *row.cells[place + 1 :]])

        return replace(
            self,
            columns=[*self.columns[:place], *self.columns[place + 1 :]],
            rows=[narrowed(row) for row in self.rows],
            total=self.total and narrowed(self.total),
        )
