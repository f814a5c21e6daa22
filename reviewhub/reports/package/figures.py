"""The figures that more than one view gives. What is unknown is said to be."""

from collections import Counter
from collections.abc import Sequence

from reviewhub.analysis.outline.values import Edit, Module, Symbol
from reviewhub.analysis.report import FileStat, Report
from reviewhub.analysis.wording import count, in_words, some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.entries import Entry, effort, tally
from reviewhub.reports.package.markup import web_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.threads import ThreadState

EDITS = {
    Edit.REMOVED: "removed",
    Edit.RENAMED: "renamed",
    Edit.NEW_SIGNATURE: "with a new signature",
    Edit.ADDED: "added",
    Edit.CHANGED: "edited inside",
}


def subject(materials: Materials) -> str:
    """What was reviewed, for a file that is read apart from the others."""
    report, pull = materials.report, materials.pull
    if pull:
        link = web_link(f"{words(pull.repository)} pull request {pull.number}", pull.url)
        return f"{link} at {as_span(report.head[:8])}"
    return as_span(f"{report.base[:8]}..{report.head[:8]}") if report.base and report.head else "a patch"


def lines(files: Sequence[FileStat]) -> str:
    return f"+{sum(file.added for file in files):,} −{sum(file.removed for file in files):,}"


def open_findings(report: Report, entries: Sequence[Entry]) -> str:
    extent = " in the part that was checked" * report.validation.is_partial
    return f"{len(entries):,}{extent}: {tally(entries)}" if entries else f"None{extent}"


def fix_time(entries: Sequence[Entry]) -> str:
    parts = {
        "before the merge": [entry for entry in entries if entry.is_before_merge],
        "of follow-ups": [entry for entry in entries if not entry.is_before_merge],
    }
    return ", ".join(f"{effort(part)} {when}" for when, part in parts.items() if part) or "No finding to fix"


def edits(changed: Sequence[Module | Symbol]) -> str:
    counts = Counter(each.edit for each in changed)
    return ", ".join(f"{counts[edit]:,} {phrase}" for edit, phrase in EDITS.items() if counts[edit])


def thread_states(materials: Materials) -> str:
    counts = {state: len(materials.threads_that_are(state)) for state in ThreadState}
    return ", ".join(f"{number:,} {state}" for state, number in counts.items() if number)


def review_comments(materials: Materials) -> str:
    threads = materials.threads
    if threads is None:
        return "Not read"
    comments = sum(thread.comments for thread in threads)
    figure = f"{comments:,} in {count(len(threads), 'thread')}: {thread_states(materials)}"
    return (figure if threads else "None") + _extent_of_threads(materials)


def people(materials: Materials) -> str:
    if materials.threads is None:
        return "Not read"
    names = list(dict.fromkeys(name for thread in materials.threads for name in thread.people))
    figure = f"{len(names):,}: {in_words(some([words(name) for name in names], 8))}"
    return (figure if names else "None") + _extent_of_threads(materials)


def _extent_of_threads(materials: Materials) -> str:
    return " (in ReviewHub; GitHub’s were not read)" * materials.lacks_github_threads
