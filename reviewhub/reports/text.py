"""The report as a person reads it in a terminal."""

from collections.abc import Iterator
from pathlib import Path

from reviewhub.analysis.report import Finding, Report, Severity
from reviewhub.reports import prose

StyledLine = tuple[str, str]

_COLOURS = {Severity.P0: "red", Severity.P1: "magenta", Severity.P2: "yellow", Severity.P3: "cyan"}


def as_text(report: Report, work_tree: Path | None = None, *, coloured: bool = False) -> str:
    """Paths are absolute when there is a `work_tree`."""
    blocks = [list(_finding(each, work_tree)) for each in report.findings] or [
        [(prose.all_clear(report), "")]
    ]
    blocks += (list(_section(section)) for section in prose.closing_sections(report))
    return "\n".join(
        "".join(f"{_render(text, style if coloured else '')}\n" for text, style in block) for block in blocks
    )


def _finding(finding: Finding, work_tree: Path | None) -> Iterator[StyledLine]:
    first, *others = prose.locations(finding, work_tree) or ["the whole change"]
    yield prose.headline(finding), f"bold {_COLOURS[finding.severity]}"
    yield f"File: {first}", ""
    yield from ((f"Also: {location}", "") for location in others)
    yield from ((f"{label}: {text}", "") for label, text in prose.explanation(finding).items())
    yield f"Rule: {finding.rule}", "dim"


def _section(section: prose.Section) -> Iterator[StyledLine]:
    yield section.heading, "bold"
    yield from ((f"- {line}" if section.is_list else line, "") for line in section.lines)
    yield from ((f"    {command}", "") for command in section.commands)


def _render(text: str, style: str) -> str:
    if not style:
        return prose.printable(text)
    from rich.style import Style  # Only a terminal pays for the import.

    return Style.parse(style).render(prose.printable(text))
