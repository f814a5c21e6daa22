"""Lays a figure out. Widths are percentages, so a chart fits any screen and its text never shrinks."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from reviewhub.insights import wording
from reviewhub.insights.figures import Cell, Column, Figure, Row
from reviewhub.pulls.models import Repository


@dataclass(frozen=True)
class Entry:
    """A cell, ready to print."""

    cell: Cell
    column: Column
    text: str
    address: str

    @property
    def size(self) -> float:
        value = self.cell.value
        if isinstance(value, timedelta):
            return value.total_seconds()
        return value if isinstance(value, int | float) else 0


@dataclass(frozen=True)
class Segment:
    """A part of a stack, in percent of the scale."""

    entry: Entry
    start: float
    length: float


@dataclass(frozen=True)
class Line:
    """A row, ready to print."""

    row: Row
    entries: list[Entry]

    @property
    def drawn(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.column.fill]

    @property
    def is_unknown(self) -> bool:
        return all(entry.cell.value is None for entry in self.entries)

    @property
    def description(self) -> str:
        return f"{self.row.label}: " + ", ".join(f"{each.column.label} {each.text}" for each in self.drawn)

    def stacked(self, scale: float) -> Iterator[Segment]:
        start = 0.0
        for entry in self.drawn:
            if entry.size:
                yield Segment(entry, start, length := 100 * entry.size / scale)
                start += length


class Drawing:
    def __init__(self, figure: Figure, repository: Repository) -> None:
        self.figure, self._repository = figure, repository
        self.lines = [self._line(row) for row in figure.rows]
        self.total = self._line(figure.total) if figure.total else None

    @property
    def drawn_columns(self) -> list[Column]:
        return [column for column in self.figure.columns if column.fill]

    @cached_property
    def tallest_stack(self) -> float:
        return max((sum(entry.size for entry in line.drawn) for line in self.lines), default=0)

    @property
    def bars(self) -> list[tuple[Line, list[Segment]]]:
        return [(line, list(line.stacked(self.tallest_stack))) for line in self.lines]

    def _line(self, row: Row) -> Line:
        entries = [
            Entry(
                cell, column, wording.words_for(cell, column.unit), wording.address_of(cell, self._repository)
            )
            for cell, column in zip(row.cells, self.figure.columns, strict=True)
        ]
        return Line(row, entries)
