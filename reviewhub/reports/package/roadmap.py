"""The task lists of the issues that a change names, and what it does for them."""

from collections.abc import Iterator

from reviewhub.analysis.report import Report, Severity
from reviewhub.analysis.roadmap.values import Item, Phase, Roadmap
from reviewhub.analysis.wording import count, some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.markup import bullets, table, view_link, web_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import REVIEW

_MOST_PHASES_IN_BRIEF = 12
_NO_PROOF = "A tick or a match does not show that the code works."


def name_of(issue: Roadmap) -> str:
    title = f": {words(issue.title)}" if issue.title else ""
    return f"Issue {web_link(as_span(issue.reference) + title, issue.url)}"


def in_brief(materials: Materials) -> Iterator[str]:
    phases = [
        f"Issue {as_span(issue.reference)}, {_title(phase)}: {words(phase.completion)}"
        for issue in materials.alignment.roadmaps
        for phase in issue.phases
    ]
    if phases:
        yield "## Roadmap"
        yield bullets(some(phases, _MOST_PHASES_IN_BRIEF))
        yield f"{_caution(materials.report)} {view_link(REVIEW, 'Roadmap', REVIEW)} has each item."


def in_full(materials: Materials) -> Iterator[str]:
    alignment = materials.alignment
    if not (alignment.roadmaps or alignment.notes):
        yield "No issue is linked or mentioned." if materials.pull else "Not checked: no issue was given."
    yield " ".join([_NO_PROOF * alignment.has_items, *map(words, alignment.notes)]).strip()
    for issue in alignment.roadmaps:
        if not issue.phases:
            yield f"{name_of(issue)}. {words(issue.problem) or 'It has no task list.'}"
            continue
        yield f"### {name_of(issue)}"
        yield " ".join(map(words, filter(None, [issue.problem, *issue.remarks])))
        for phase in issue.phases:
            yield f"#### {_title(phase)}: {words(phase.completion)}"
            yield table(("Item", "State", "Evidence"), map(_row, phase.items))


def _title(phase: Phase) -> str:
    return words(phase.title) or "Tasks"


def _row(item: Item) -> tuple[str, str, str]:
    basis = f"corrected by {words(item.corrected_by)}" if item.corrected_by else "inferred" * item.is_inferred
    state = f"{item.progress.label} ({basis})" if basis else item.progress.label
    note = [f"“{item.note}”"] if item.note else []
    return "↳ " * item.depth + words(item.text), state, " ".join(map(words, [*note, *item.evidence]))


def _caution(report: Report) -> str:
    if critical := sum(each.counts and each.severity is Severity.P0 for each in report.findings):
        return f"With {count(critical, 'critical finding')} open, this change finishes no item or phase."
    return _NO_PROOF
