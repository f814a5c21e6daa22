"""The report for a comment. Nothing from the change can become markup, a link or a mention."""

from collections.abc import Iterator

from reviewhub.analysis.report import Finding, Report
from reviewhub.reports import prose
from reviewhub.reports.escaping import as_plain, as_span


def as_markdown(report: Report) -> str:
    blocks = [block for finding in report.findings for block in _finding(finding)]
    blocks = ["## Findings", *(blocks or [as_plain(prose.all_clear(report))])]
    for section in prose.closing_sections(report):
        lines = [f"- {as_plain(line)}" if section.is_list else as_plain(line) for line in section.lines]
        lines += (f"  - {as_span(command)}" for command in section.commands)
        blocks += [f"## {section.heading}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _finding(finding: Finding) -> Iterator[str]:
    first, *others = [as_span(location) for location in prose.locations(finding)] or ["the whole change"]
    rows = {
        "File": first,
        "Also": ", ".join(others),
        **{label: as_plain(text) for label, text in prose.explanation(finding).items()},
        "Rule": as_span(finding.rule),
    }
    severity, _, title = prose.headline(finding).partition(" ")
    yield f"### {severity} {as_plain(title)}"
    yield "\n".join(f"- **{label}:** {text}" for label, text in rows.items() if text)
