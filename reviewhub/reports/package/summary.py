"""SUMMARY.md: what somebody who must decide needs, on one screen or two."""

from collections.abc import Iterator, Sequence

from reviewhub.analysis import paths
from reviewhub.analysis.report import FindingStatus, Report
from reviewhub.analysis.wording import count, some
from reviewhub.reports.package import figures, roadmap, since
from reviewhub.reports.package.decision import ONLY_PEOPLE_APPROVE, decision
from reviewhub.reports.package.entries import Entry, headline, where
from reviewhub.reports.package.markup import bullets, document, table, view_link
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import ACTION_ITEMS, REVIEW
from reviewhub.reports.package.score import score_of
from reviewhub.reports.package.strengths import NONE_FOUND, strengths_of

_MOST_LISTED = 10


def summary(materials: Materials, entries: Sequence[Entry]) -> str:
    report, score = materials.report, score_of(materials.report)
    return document(
        [
            f"# Summary of {figures.subject(materials)}",
            "## Merge decision",
            decision(report),
            ONLY_PEOPLE_APPROVE,
            "## Blocking issues",
            *_blocking(materials, entries),
            *since.in_brief(report),
            "## Score",
            f"**{score}.** {score.working}",
            "It counts open findings, and is no measure of the design." if score.value is not None else "",
            "## Strengths",
            bullets(f"{strength.claim}." for strength in strengths_of(materials)) or NONE_FOUND,
            "## Metrics",
            table(("Metric", "Value"), _metrics(materials, entries)),
            *roadmap.in_brief(materials),
        ]
    )


def _blocking(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    blocking = [entry for entry in entries if entry.finding.severity.is_blocking]
    yield bullets(_line(materials, entry) for entry in blocking[:_MOST_LISTED])
    if more := len(blocking[_MOST_LISTED:]):
        yield f"{view_link(ACTION_ITEMS)} has {more:,} more."
    if not blocking:
        extent = " in the part that was checked" * materials.report.validation.is_partial
        yield f"No critical or high finding is open{extent}."
    if medium := [entry for entry in entries[len(blocking) :] if entry.is_before_merge]:
        yield f"To fix or dismiss before the merge, {count(len(medium), 'medium finding')}:"
        yield bullets(some([_line(materials, entry) for entry in medium], _MOST_LISTED))


def _line(materials: Materials, entry: Entry) -> str:
    return f"{headline(entry.finding)}, in {where(materials, entry.finding)} ({entry.link})"


def _metrics(materials: Materials, entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    report, outline = materials.report, materials.outline
    yield "Lines", figures.lines(report.files)
    yield "Files", _files(report)
    if outline.symbols:
        yield "Public API", figures.edits(outline.symbols) + " in what could be read" * bool(outline.gaps)
    yield "Open findings", figures.open_findings(report, entries)
    dismissed = sum(finding.status is FindingStatus.DISMISSED for finding in report.findings)
    weightless = {"dismissed": dismissed, "advisory": len(report.findings) - len(entries) - dismissed}
    if counts := [f"{number:,} {kind}" for kind, number in weightless.items() if number]:
        yield "Findings with no weight", view_link(REVIEW, "Findings with no weight", ", ".join(counts))
    yield "Review comments", figures.review_comments(materials)
    yield "People in the threads", figures.people(materials)
    yield "Estimated fix time", figures.fix_time(entries)


def _files(report: Report) -> str:
    tests = sum(paths.is_test(file.path) for file in report.files)
    docs = sum(paths.is_public_doc(file.path) and not paths.is_test(file.path) for file in report.files)
    return f"{len(report.files):,}, of which {tests:,} for tests and {docs:,} for docs"
