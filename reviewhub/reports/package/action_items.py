"""ACTION_ITEMS.md: what the author is to do, in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reviewhub.analysis.report import Severity
from reviewhub.analysis.wording import count
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package import figures
from reviewhub.reports.package.aspects import Aspect
from reviewhub.reports.package.entries import Entry, effort, where
from reviewhub.reports.package.estimates import MISSING_TESTS
from reviewhub.reports.package.markup import bullets, checklist, document, view_link, web_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import REVIEW, STARTER
from reviewhub.reports.starter.module import untested
from reviewhub.reports.threads import Thread, ThreadState

_MOST_OF_A_PRIORITY = 25


def action_items(materials: Materials, entries: Sequence[Entry]) -> str:
    report = materials.report
    urgent = [entry for entry in entries if entry.is_before_merge]
    later = [entry for entry in entries if not entry.is_before_merge]
    commands = checklist(f"Run {as_span(command)}" for command in report.validation.commands)
    return document(
        [
            f"# Action items for {figures.subject(materials)}",
            "Times are estimates by rule of thumb, from each finding’s kind and places." * bool(entries),
            "## Before merge",
            *_before_merge(materials, urgent),
            "## Follow-ups",
            *(_by_priority(materials, later) if later else ["No minor finding is open."]),
            *(["## Still to run", commands] if commands else []),
            "## Review threads",
            *_threads(materials),
        ]
    )


def _before_merge(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    validation = materials.report.validation
    if validation.is_partial or not validation.ran:
        yield checklist([f"Review by hand {view_link(REVIEW, 'Verdict', 'what was not checked')}."])
    elif not materials.report.files:
        yield materials.report.assessment.reason
    elif not entries:
        yield "No open finding needs a fix before the merge."
    if entries:
        yield from _by_priority(materials, entries)


def _by_priority(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    yield f"{count(len(entries), 'finding')}, estimated at {effort(entries)} in all."
    for severity in Severity:
        if group := [entry for entry in entries if entry.finding.severity is severity]:
            yield f"### {severity} {severity.label}"
            shown, rest = group[:_MOST_OF_A_PRIORITY], group[_MOST_OF_A_PRIORITY:]
            yield checklist([*(_task(materials, entry) for entry in shown), *_in_bulk(rest)])


def _task(materials: Materials, entry: Entry) -> str:
    finding = entry.finding
    source = f" ({words(finding.provenance)})" if finding.provenance else ""
    steps = [words(finding.how, 500)] if finding.how else []
    if finding.rule == MISSING_TESTS and untested(materials.outline):
        steps.append(f"Begin with {view_link(STARTER)}.")
    if finding.is_outdated:
        steps.append("Its lines have changed since. If that fixed it, ask a reviewer to say so.")
    task = f"{entry.link} {words(finding.title)}{source}, in {where(materials, finding)}."
    return "\n  - ".join([f"{task} Estimate: {effort([entry])}.", *steps])


def _in_bulk(entries: Sequence[Entry]) -> Iterator[str]:
    groups: dict[Aspect, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.aspect].append(entry)
    for aspect, group in groups.items():
        yield f"Fix {len(group):,} more, listed under {view_link(REVIEW, aspect)}. Estimate: {effort(group)}."


def _threads(materials: Materials) -> Iterator[str]:
    if materials.threads is None:
        yield "Not read: that takes a pull request on GitHub, and a token."
        return
    outcome = f"{figures.thread_states(materials)}." if materials.threads else "Nobody has opened one."
    if materials.lacks_github_threads:
        outcome = f"Those on GitHub were not read. In ReviewHub: {outcome[0].lower()}{outcome[1:]}"
    yield outcome
    yield bullets(_thread(thread) for state in ThreadState for thread in materials.threads_that_are(state))


def _thread(thread: Thread) -> str:
    box = "[x]" if thread.state is ThreadState.RESOLVED else "[ ]"
    place = as_span(f"{thread.path}:{thread.line}" if thread.line else thread.path)
    return (
        f"{box} **{thread.state.capitalize()}:** {words(thread.opened_by) or 'Somebody'} on {place}, "
        f"{web_link(count(thread.comments, 'comment'), thread.url)}: “{words(thread.text, 200)}”"
    )
