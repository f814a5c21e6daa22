"""Keeps a spreadsheet from taking text for a formula."""

import re

# Where semicolons or tabs separate columns, a cell can start in the middle of ours.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"(?=[\s'\"]{0,20}[=+\-@＝＋－＠])"  # noqa: RUF001


def guarded(cell: str) -> str:
    return re.sub(rf"{_CELL_START}{_FORMULA}", r"\1'", cell)


def unguarded(cell: str) -> str:
    return re.sub(rf"{_CELL_START}'{_FORMULA}", r"\1", cell)
