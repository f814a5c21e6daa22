import csv
import io
from datetime import timedelta

import pytest

from reviewhub.insights.figures import Cell, Column, Figure, Row, Unit
from reviewhub.insights.spreadsheets import as_csv
from reviewhub.insights.wording import words_for


def test_a_csv_has_no_formulas_and_leaves_the_unknown_empty():
    columns = [Column("Open"), Column("Median", Unit.DURATION), Column("Kept", Unit.SHARE)]
    rows = [
        Row("=1+1", [Cell(0), Cell(timedelta(minutes=90)), Cell(0.25)]),
        Row("a,\nb", [Cell(), Cell(timedelta(days=1), is_lower_bound=True), Cell()]),
    ]

    text = as_csv(Figure("key", "Title", "Area", columns, rows))

    assert list(csv.reader(io.StringIO(text.removeprefix("\ufeff")))) == [
        ["Area", "Open", "Median (hours)", "Kept (%)"],
        ["'=1+1", "0", "1.50", "25.0"],
        ["a, b", "", ">24.00", ""],
    ]


@pytest.mark.parametrize(
    ("cell", "unit", "words"),
    [
        (Cell(), Unit.COUNT, "unknown"),
        (Cell(12345), Unit.COUNT, "12,345"),
        (Cell(0.0), Unit.SHARE, "0%"),
        (Cell(0.001), Unit.SHARE, "<1%"),
        (Cell(0.999), Unit.SHARE, ">99%"),
        (Cell(timedelta(minutes=59.9)), Unit.DURATION, "59 min"),
        (Cell(timedelta(hours=47.9)), Unit.DURATION, "47 h"),
        (Cell(timedelta(days=2.59), is_lower_bound=True), Unit.DURATION, "more than 2.5 d"),
    ],
)
def test_a_cell_in_words(cell, unit, words):
    assert words_for(cell, unit).split() == words.split()
