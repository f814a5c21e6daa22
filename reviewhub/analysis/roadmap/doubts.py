"""Why the work that a change brings for an item may not finish it."""

from collections.abc import Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from reviewhub.analysis.paths import CODE, is_product, language_of
from reviewhub.analysis.roadmap.kinds import Kind
from reviewhub.analysis.roadmap.traces import Trace
from reviewhub.analysis.roadmap.words import key_of
from reviewhub.analysis.roadmap.work import Work
from reviewhub.analysis.wording import listing

_MOST_FINDINGS = 2


class Testing(NamedTuple):
    tests: list[str]
    shortfall: str = ""  # A sentence.


def testing_of_all(traces: Sequence[Trace], changed_tests: Sequence[Trace]) -> Testing:
    """Where nothing tells which part of the change is the item's."""
    if not any(map(_needs_tests, traces)):
        return Testing([])
    tests = list(dict.fromkeys(test.path for test in changed_tests))
    return Testing(tests, "" if tests else "The change has code, but adds or edits no test.")


def testing_of(traces: Sequence[Trace], changed_tests: Sequence[Trace], work: Work) -> Testing:
    found = {trace: _tests_of(trace, changed_tests, work) for trace in traces if _needs_tests(trace)}
    tests = list(dict.fromkeys(test for each in found.values() for test in each))
    # Once some of it is tested, only a new class or function that is not holds the item back.
    bare = [
        each.name for each in found if not found[each] and (not tests or (each.symbol and each.is_decisive))
    ]
    if not bare:
        return Testing(tests)
    caveat = "" if work.outline.knows_tests else ", though not every test was read"
    return Testing(tests, f"No test was found for {listing(bare)}{caveat}.")


def blockers_in(traces: Sequence[Trace], work: Work) -> list[str]:
    """A sentence for each of the worst."""
    paths = {trace.path for trace in traces}
    sentences = [
        f"A {finding.severity} finding is open in {listing(shared)}: {finding.title.rstrip('.')}."
        for finding in sorted(work.blockers, key=lambda finding: finding.severity)
        if (shared := [place.path for place in finding.places if place.path in paths])
    ]
    if len(sentences) > _MOST_FINDINGS + 1:
        sentences[_MOST_FINDINGS:] = [f"So are {len(sentences) - _MOST_FINDINGS} more that block."]
    return sentences


def _needs_tests(trace: Trace) -> bool:
    """Docs, settings, scripts, removals and tests themselves need none."""
    is_code = language_of(trace.path) in CODE and is_product(trace.path)
    return trace.kind is Kind.CODE and is_code and not (trace.symbol and trace.symbol.is_abstract)


def _tests_of(trace: Trace, changed_tests: Sequence[Trace], work: Work) -> list[str]:
    """For a file: those that touch what changes in it, and changed ones that are named after it."""
    if trace.symbol:
        return list(trace.symbol.tests)
    name = key_of(splitext(basename(trace.path))[0])
    touching = [test for each in work.outline.symbols if each.path == trace.path for test in each.tests]
    return [*touching, *(test.path for test in changed_tests if name in test.keys)]
