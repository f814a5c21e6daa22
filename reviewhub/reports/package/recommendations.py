"""What the findings say when taken together, for somebody who is about to read the code."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reviewhub.analysis.outline.values import Edit
from reviewhub.analysis.wording import count, in_words, some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.entries import Entry
from reviewhub.reports.package.markup import code_link, view_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import ACTION_ITEMS, REVIEW, STARTER
from reviewhub.reports.starter.module import untested
from reviewhub.reports.threads import ThreadState

_MANY = 3


def recommendations(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    yield from _from_findings(materials, entries)
    breaking = (Edit.REMOVED, Edit.RENAMED)
    if gone := sum(symbol.edit in breaking for symbol in materials.outline.symbols):
        names = view_link(REVIEW, "Architecture", count(gone, "public name"))
        yield f"It removes or renames {names}. Check for callers in other projects, which no rule can see."
    if symbols := untested(materials.outline):
        yield f"Finish the tests in {view_link(STARTER)}, for {count(len(symbols), 'public name')}."
    if waiting := materials.threads_that_are(ThreadState.UNANSWERED):
        yield f"Settle {view_link(ACTION_ITEMS, 'Review threads', count(len(waiting), 'unanswered thread'))}."
    for question in materials.report.open_questions:
        yield f"Open question: {words(question, 600)}"


def _from_findings(materials: Materials, entries: Sequence[Entry]) -> Iterator[str]:
    if entries and entries[0].is_before_merge:
        worst = entries[0].finding.severity
        first = [entry for entry in entries if entry.finding.severity is worst]
        yield f"Fix {_links(first)} first ({worst})."

    paths = {entry.label: [place.path for place in entry.finding.places] for entry in entries}
    changed = {file.path for file in materials.report.files}
    if beyond := [entry for entry in entries if not changed.issuperset(paths[entry.label])]:
        yield f"Look beyond the diff: files that it does not touch are hit by {_links(beyond)}."

    serious = (entry for entry in entries if entry.is_before_merge)
    by_file = Counter(path for entry in serious for path in dict.fromkeys(paths[entry.label]))
    for path, number in by_file.most_common(2):
        if number >= _MANY:
            yield f"Read {code_link(materials, path)} closely: {number:,} findings above P3 lie in it."

    for rule, number in Counter(entry.finding.rule for entry in entries).most_common(2):
        if number > 3 * _MANY:
            yield f"Look for one cause behind the {number:,} findings of {as_span(rule)}."


def _links(entries: Sequence[Entry]) -> str:
    return in_words(some([entry.link for entry in entries], 8))
