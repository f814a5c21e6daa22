"""Why code that a change brings for an item does not finish it."""

from collections.abc import Sequence
from posixpath import basename, splitext

from reviewhub.analysis.paths import Language, is_product, language_of
from reviewhub.analysis.roadmap.kinds import Kind
from reviewhub.analysis.roadmap.traces import Trace
from reviewhub.analysis.roadmap.words import key_of
from reviewhub.analysis.roadmap.work import Work
from reviewhub.analysis.wording import listing

_MOST_FINDINGS = 2


def needing_tests(traces: Sequence[Trace]) -> list[Trace]:
    """Docs, settings, scripts, removals and tests themselves need none."""
    languages = (Language.PYTHON, Language.OTHER_CODE)
    return [
        each
        for each in traces
        if each.kind is Kind.CODE and is_product(each.path) and language_of(each.path) in languages
    ]


def tests_of(trace: Trace, work: Work, changed_tests: Sequence[Trace]) -> list[str]:
    """For a file: those that touch what changes in it, and changed ones that are named after it."""
    if trace.symbol:
        return list(trace.symbol.tests)
    name = key_of(splitext(basename(trace.path))[0])
    touching = [test for each in work.outline.symbols if each.path == trace.path for test in each.tests]
    return [*touching, *(test.path for test in changed_tests if name in test.keys)]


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
