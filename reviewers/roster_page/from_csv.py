"""A table as a spreadsheet saves or copies it."""

import csv
import io
import re
from itertools import islice

from reviewers.roster_page import records, spreadsheets
from reviewers.roster_page.contents import LONGEST_LINE, Draft, UnreadableRoster
from reviewers.roster_page.terms import Standing

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20


def delimiter_of(text: str) -> str | None:
    """The one that makes a header of an early line. `csv.Sniffer` is misled by titles and lists of areas."""
    for line in islice(filter(str.strip, text.split("\n")), _MOST_TITLE_ROWS):
        if re.match(r"\s*(?:\||[-*+•] )", line) or len(line) > LONGEST_LINE:
            return None  # Markdown
        rows = {each: next(csv.reader([line], delimiter=each, skipinitialspace=True)) for each in _DELIMITERS}
        delimiter = max(rows, key=lambda each: sum(map(bool, map(records.field_called, rows[each]))))
        cells = rows[delimiter]
        if _is_header(cells) or "role" in (records.assumed_columns(cells) or ()):
            return delimiter
        if line.lstrip().startswith("@"):
            return None
    return None


def _is_header(cells: list[str]) -> bool:
    if len(cells) == 1:  # A site's menu has "GitHub" and "Login" too.
        return re.fullmatch(r"(?:github.)?(?:handle|username)", cells[0].strip().lower()) is not None
    return records.columns_of(cells) is not None and not any(":" in cell.rstrip(": ") for cell in cells)


def read(text: str, delimiter: str) -> Draft:
    draft = Draft()
    table = records.Table(draft, Standing())
    # Strictly, or one stray quotation mark would swallow everyone below it.
    unpadded = re.sub(rf'(?<=") +(?=[{delimiter}]|$)', "", text, flags=re.MULTILINE)
    rows = csv.reader(io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in rows:
            table.take(line, [spreadsheets.unguarded(cell).replace("\n", "; ") for cell in row])
            line = rows.line_num + 1
    except csv.Error as error:
        raise UnreadableRoster(
            f"Line {line} is not valid CSV ({error}). Check its quotation marks."
        ) from error
    return draft
