"""A figure as CSV."""

import csv
import io
from datetime import timedelta

from reviewers.roster_page.spreadsheets import guarded
from reviewhub.insights.figures import Cell, Column, Figure, Unit

_SUFFIXES = {Unit.DURATION: " (hours)", Unit.SHARE: " (%)"}


def as_csv(figure: Figure) -> str:
    """It opens with a byte order mark, without which Excel misreads UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow([_text(figure.row_heading), *map(_heading, figure.columns)])
    for row in figure.all_rows:
        writer.writerow([_text(row.label), *map(_field, row.cells, figure.columns)])
    return f"\ufeff{output.getvalue()}"


def _heading(column: Column) -> str:
    return _text(column.label + _SUFFIXES.get(column.unit, ""))


def _field(cell: Cell, column: Column) -> str:
    """A lower bound is text, so that no sum or chart takes it for a measurement."""
    match cell.value:
        case None:
            return ""
        case str(text):
            return _text(text)
        case timedelta() as span:
            number = f"{span / timedelta(hours=1):.2f}"
        case value:
            number = f"{value * 100:.1f}" if column.unit == Unit.SHARE else str(value)
    bound = ">" if column.unit == Unit.DURATION else ">="
    return bound + number if cell.is_lower_bound else number


def _text(text: str) -> str:
    return guarded(" ".join(text.split()))
