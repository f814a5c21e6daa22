"""Writes to whatever the streams turn out to be: a terminal, a file, a pipe that has closed."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reviewhub.analysis.report import Report
from reviewhub.analysis.rule import Rule
from reviewhub.errors import BadInput
from reviewhub.reports.json import as_json
from reviewhub.reports.markdown import as_markdown
from reviewhub.reports.prose import printable
from reviewhub.reports.sarif import as_sarif
from reviewhub.reports.text import as_text

FORMATS = ("text", "json", "markdown", "sarif")


def tell(notice: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            sys.stderr.write(f"{printable(notice)}\n")


def show(report: Report, form: str, rules: Sequence[Rule], work_tree: Path | None) -> None:
    if sys.stdout is None:
        return
    match form:
        case "json":
            _write(as_json(report))
        case "sarif":
            _write(as_sarif(report, rules))
        case "markdown":
            _write(as_markdown(report), encoding="utf-8")
        case _:
            _write(as_text(report, work_tree, coloured=_wants_colour()))


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_capable = sys.stdout.isatty() and os.environ.get("TERM", "dumb") not in ("dumb", "unknown")
    return is_capable or bool(os.environ.get("FORCE_COLOR"))


def _write(text: str, encoding: str | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal can show every path.
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Otherwise Python flushes again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            raise BadInput(f"The report could not be written: {error.strerror}.") from None
