"""What the reports for people say, whichever way they are marked up."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reviewhub.analysis.report import Finding, FindingStatus, Report
from reviewhub.reports.since import progress_of

# Controls, direction overrides and line separators could forge or hide lines of the report.
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[str]
    is_list: bool = False
    commands: tuple[str, ...] = ()  # The last line introduces them.


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(ascii(each)[1:-1] if unicodedata.category(each) in _UNPRINTABLE else each for each in text)


def headline(finding: Finding) -> str:
    status = "" if finding.status is FindingStatus.NEW else f" ({finding.status})"
    outdated = " (its lines have changed)" if finding.is_outdated else ""
    return f"[{finding.severity}] {finding.title}{status}{outdated}"


def locations(finding: Finding, work_tree: Path | None = None) -> list[str]:
    return [f"{work_tree / place.path if work_tree else place.path}:{place.line}" for place in finding.places]


def explanation(finding: Finding) -> dict[str, str]:
    """A person or a tool may leave parts out."""
    parts = {"What": finding.what, "Why": finding.why, "How": finding.how, "Source": finding.provenance}
    return {label: text for label, text in parts.items() if text}


def all_clear(report: Report) -> str:
    extent = " in the part that was checked" if report.validation.is_partial else ""
    return (
        f"No issues found{extent}. Remaining risk: no test or benchmark was run, "
        "and the rules do not judge logic or design."
    )


def since_sections(report: Report) -> Iterator[Section]:
    if progress := progress_of(report):
        heading = f"Since {progress.since or 'the last analysis'}"
        yield Section(heading, [f"{progress.tally} {progress.renames}".strip()])
        for group, entries in progress.groups.items():
            yield Section(group, [str(entry) for entry in entries], is_list=True)


def closing_sections(report: Report) -> Iterator[Section]:
    yield from since_sections(report)
    if report.open_questions:
        yield Section("Open Questions", list(report.open_questions), is_list=True)
    yield Section("Summary", [report.summary])
    yield Section(
        "Validation Notes", list(validation_notes(report)), is_list=True, commands=report.validation.commands
    )
    yield Section(
        "Assessment", [f"Ready to merge? {report.assessment.ready.label}. {report.assessment.reason}"]
    )


def validation_notes(report: Report) -> Iterator[str]:
    validation = report.validation
    yield f"{_what_was_read(report.base[:12], report.head[:12])} No code, test or benchmark was run."
    if validation.standards:
        yield f"Standards: {validation.standards}."
    yield f"Rules run: {', '.join(validation.ran) or 'none'}."
    yield from validation.outside
    yield from validation.not_checked
    if validation.commands:
        yield "Still to run:"


def _what_was_read(base: str, head: str) -> str:
    if base and head:
        return f"Compared {base}..{head}."
    if base:
        return f"Read the patch on top of {base}."
    return f"Read the patch as it is committed in {head}." if head else "Read the patch alone."
