"""What the latest push did, where there is an earlier head."""

from collections.abc import Iterator, Sequence

from reviewhub.analysis.report import Report
from reviewhub.analysis.wording import some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.entries import Entry, headline
from reviewhub.reports.package.markup import bullets, view_link, words
from reviewhub.reports.package.names import REVIEW
from reviewhub.reports.since import Progress, progress_of

_HEADING = "Since the earlier head"
_MOST_LISTED = 25


def in_brief(report: Report) -> Iterator[str]:
    if progress := progress_of(report):
        yield f"## {_HEADING}"
        yield f"{_tally(progress)} {view_link(REVIEW, _HEADING, REVIEW)} names them."


def in_full(report: Report, entries: Sequence[Entry]) -> Iterator[str]:
    if not (progress := progress_of(report)):
        return
    yield f"## {_HEADING}"
    yield f"{_tally(progress)} {words(progress.renames, 1_000)}".strip()
    links = {entry.finding: entry.link for entry in entries}
    for heading, group in progress.groups.items():
        lines = []
        for each in group:
            details = filter(
                None, (links.get(each.finding) or words(each.finding.location), words(each.note))
            )
            lines.append(" · ".join([headline(each.finding), *details]))
        yield f"### {heading}"
        yield bullets(some(lines, _MOST_LISTED))


def _tally(progress: Progress) -> str:
    return f"Since {as_span(progress.since)}: {progress.tally}" if progress.since else progress.tally
