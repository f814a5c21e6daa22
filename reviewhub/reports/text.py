"""The report as a person reads it in a terminal."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from reviewhub.analysis.report import Finding, FindingStatus, Place, Report, Severity

_COLOURS = {Severity.P0: "red", Severity.P1: "magenta", Severity.P2: "yellow", Severity.P3: "cyan"}
# Controls, direction overrides and line separators could forge or hide lines of the report.
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def as_text(report: Report, work_tree: Path | None = None) -> Text:
    """Styled text, whose `plain` has no colour. Paths are absolute when there is a `work_tree`."""
    sections = [_finding(finding, work_tree) for finding in report.findings]
    if not sections:
        extent = " in the part that was checked" if report.validation.is_partial else ""
        sections.append([_line(f"No issues found{extent}.")])
    for heading, lines in _closing_sections(report):
        if lines:
            sections.append([_line(heading, "bold"), *map(_line, lines)])
    return Text("\n\n").join(Text("\n").join(section) for section in sections)


def _finding(finding: Finding, work_tree: Path | None) -> list[Text]:
    status = "" if finding.status is FindingStatus.NEW else f" ({finding.status})"
    first, *others = [_location(place, work_tree) for place in finding.places] or ["the whole change"]
    return [
        _line(f"[{finding.severity}] {finding.title}{status}", f"bold {_COLOURS[finding.severity]}"),
        _line(f"File: {first}"),
        *(_line(f"Also: {location}") for location in others),
        _line(f"What: {finding.what}"),
        _line(f"Why: {finding.why}"),
        _line(f"How: {finding.how}"),
        _line(f"Rule: {finding.rule}", "dim"),
    ]


def _location(place: Place, work_tree: Path | None) -> str:
    return f"{work_tree / place.path if work_tree else place.path}:{place.line}"


def _closing_sections(report: Report) -> Iterator[tuple[str, list[str]]]:
    yield "Resolved", [f"- [{finding.severity}] {finding.title}" for finding in report.resolved]
    yield "Open Questions", [f"- {question}" for question in report.open_questions]
    yield "Summary", [report.summary]
    notes = [
        f"Compared {report.base[:12]}..{report.head[:12]}. No code, test or benchmark was run.",
        f"Rules run: {', '.join(report.validation.ran) or 'none'}.",
        *report.validation.not_checked,
    ]
    yield "Validation Notes", [f"- {note}" for note in notes]
    yield "Assessment", [f"Ready to merge? {report.assessment.ready.label}. {report.assessment.reason}"]


def _line(text: str, style: str = "") -> Text:
    return Text("".join(map(_printable, text)), style=style)


def _printable(character: str) -> str:
    return ascii(character)[1:-1] if unicodedata.category(character) in _UNPRINTABLE else character
