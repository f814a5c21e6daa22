"""README.md: the outcome in a few lines, and who should read what."""

from collections.abc import Iterator, Mapping, Sequence

from reviewhub.analysis.wording import count
from reviewhub.reports.package import figures, roadmap
from reviewhub.reports.package.aspects import Aspect
from reviewhub.reports.package.decision import decision
from reviewhub.reports.package.entries import Entry, effort, headline
from reviewhub.reports.package.estimates import reading_time
from reviewhub.reports.package.markup import bullets, document, table, view_link, web_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import ACTION_ITEMS, REVIEW, STARTER, SUMMARY
from reviewhub.reports.package.score import score_of
from reviewhub.reports.starter.module import untested
from reviewhub.reports.threads import ThreadState

_CONTENTS = {
    SUMMARY: "The score, what blocks the merge, strengths and metrics",
    ACTION_ITEMS: "A checklist with estimates, and the review threads",
    REVIEW: "Each finding with its code, by aspect; the public API; the roadmap",
    STARTER: "pytest starters for public code that no test touches",
}


def readme(materials: Materials, entries: Sequence[Entry], others: Mapping[str, str]) -> str:
    """`others` holds the text of the other files, by name."""
    report, pull = materials.report, materials.pull
    author = f", by {words(pull.author)}" if pull and pull.author else ""
    key_figures = [
        ("Score", str(score_of(report))),
        ("Open findings", figures.open_findings(report, entries)),
        ("Estimated fix time", figures.fix_time(entries)),
        ("Size", f"{count(len(report.files), 'file')}, {figures.lines(report.files)} lines"),
    ]
    files = [(view_link(name), holds, reading_time(others[name])) for name, holds in _CONTENTS.items()]
    return document(
        [
            f"# Review package: {words(pull.title)}" if pull else "# Review package",
            f"A review of {figures.subject(materials)}{author}. No code was run.",
            decision(report),
            _worst(entries),
            "## Where to start",
            bullets(
                [
                    f"**Author:** {' '.join(_for_the_author(materials, entries))}",
                    f"**Reviewer:** {' '.join(_for_a_reviewer(entries))}",
                    f"**Project manager:** {' '.join(_for_a_manager(materials))}",
                ]
            ),
            table(("File", "What it holds", "Reading time"), files),
            "## Key figures",
            table(("Figure", "Value"), key_figures),
            "## Links",
            bullets(_links(materials)) or "There is no pull request or issue to link to.",
        ]
    )


def _worst(entries: Sequence[Entry]) -> str:
    worst = [entry for entry in entries[:3] if entry.finding.severity is entries[0].finding.severity]
    return bullets(f"{headline(entry.finding)} ({entry.link})" for entry in worst if entry.is_before_merge)


def _for_the_author(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    if urgent := [entry for entry in entries if entry.is_before_merge]:
        load = f"{count(len(urgent), 'finding')} to fix before the merge, estimated at {effort(urgent)}"
    else:
        load = f"only {count(len(entries), 'follow-up')}" if entries else "no finding to fix"
    yield f"{view_link(ACTION_ITEMS)} has {load}."
    if waiting := materials.threads_that_are(ThreadState.UNANSWERED):
        yield f"Answer {view_link(ACTION_ITEMS, 'Review threads', count(len(waiting), 'review thread'))}."
    if symbols := untested(materials.outline):
        yield f"{view_link(STARTER)} starts the tests for {count(len(symbols), 'public name')}."


def _for_a_reviewer(entries: Sequence[Entry]) -> Iterator[str]:
    aspect = entries[0].aspect if entries else Aspect.ARCHITECTURE
    yield f"Read {view_link(SUMMARY)}, then {view_link(REVIEW)} from {view_link(REVIEW, aspect)}."
    yield f"The {view_link(REVIEW, 'Verdict', 'verdict')} says what was not checked."


def _for_a_manager(materials: Materials) -> Iterator[str]:
    yield f"The {view_link(SUMMARY, 'Metrics', 'metrics')} give the size and the work that is left."
    if materials.alignment.has_items:
        yield f"{view_link(REVIEW, 'Roadmap')} shows what it does for each phase."


def _links(materials: Materials) -> Iterator[str]:
    if pull := materials.pull:
        yield web_link(f"Pull request {pull.number} of {words(pull.repository)}", pull.url)
    for issue in materials.alignment.roadmaps:
        yield roadmap.name_of(issue)
