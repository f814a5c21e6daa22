"""Prints a report in the form that was asked for."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from reviewhub.analysis.report import Report
from reviewhub.analysis.rule import Rule
from reviewhub.cli.streams import write
from reviewhub.reports.json import as_json
from reviewhub.reports.markdown import as_markdown
from reviewhub.reports.sarif import as_sarif
from reviewhub.reports.text import as_text

FORMATS = ("text", "json", "markdown", "sarif")


def show(report: Report, form: str, rules: Sequence[Rule], work_tree: Path | None) -> None:
    if sys.stdout is None:
        return
    match form:
        case "json":
            write(as_json(report))
        case "sarif":
            write(as_sarif(report, rules))
        case "markdown":
            write(as_markdown(report), encoding="utf-8")
        case _:
            write(as_text(report, work_tree, coloured=_wants_colour()))


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_capable = sys.stdout.isatty() and os.environ.get("TERM", "dumb") not in ("dumb", "unknown")
    return is_capable or bool(os.environ.get("FORCE_COLOR"))
