"""The task lists of the issues that a change names, and what it does for them."""

from collections.abc import Iterator

from reviewhub.analysis.report import Severity
from reviewhub.analysis.roadmap.values import Item, Phase, Roadmap
from reviewhub.analysis.wording import count
from reviewhub.reports.package.markup import bullets, some, table, view_link, web_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import REVIEW

_MOST_PHASES_IN_BRIEF = 12


def has_items(materials: Materials) -> bool:
    return any(issue.phases for issue in materials.alignment.roadmaps)


def name_of(issue: Roadmap) -> str:
    return web_link(words(f"{issue.reference} {issue.title}"), issue.url)


def in_brief(materials: Materials) -> Iterator[str]:
    phases = [
        f"{words(issue.reference)}, {_title(phase)}: {words(phase.completion)}"
        for issue in materials.alignment.roadmaps
        for phase in issue.phases
    ]
    if phases:
        yield "## Roadmap"
        yield bullets(some(phases, _MOST_PHASES_IN_BRIEF))
        yield f"{_caution(materials)} {view_link(REVIEW, 'Roadmap', REVIEW)} has each item."


def in_full(materials: Materials) -> Iterator[str]:
    alignment = materials.alignment
    if not (alignment.roadmaps or alignment.notes):
        yield "No issue is linked or mentioned." if materials.pull else "Not checked: no issue was given."
    yield _caution(materials)
    yield " ".join(map(words, alignment.notes))
    for issue in alignment.roadmaps:
        if not issue.phases:
            yield f"Issue {name_of(issue)}: {words(issue.problem) or 'it has no task list.'}"
            continue
        yield f"### Issue {name_of(issue)}"
        yield words(issue.problem)
        for phase in issue.phases:
            yield f"#### {_title(phase)}: {words(phase.completion)}"
            yield table(("Item", "State", "Evidence"), map(_row, phase.items))


def _title(phase: Phase) -> str:
    return words(phase.title) or "Tasks"


def _row(item: Item) -> tuple[str, str, str]:
    basis = f"corrected by {words(item.corrected_by)}" if item.corrected_by else "inferred" * item.is_inferred
    state = f"{item.progress.label} ({basis})" if basis else item.progress.label
    return words(item.text), state, " ".join(map(words, item.evidence))


def _caution(materials: Materials) -> str:
    """Code that matches an item may still not even load."""
    if not has_items(materials):
        return ""
    caution = "A tick or a match does not show that the code works."
    if critical := sum(each.counts and each.severity is Severity.P0 for each in materials.report.findings):
        caution += f" With {count(critical, 'critical finding')} open, this change finishes no item or phase."
    return caution
