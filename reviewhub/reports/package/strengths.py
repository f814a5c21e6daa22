"""What speaks for a change. Each is a fact that can be checked, and none says that the code works."""

from collections.abc import Iterator
from dataclasses import dataclass

from reviewhub.analysis import paths
from reviewhub.analysis.outline.values import Edit
from reviewhub.analysis.report import FileStat, Report
from reviewhub.analysis.wording import count, in_words
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.markup import some, words
from reviewhub.reports.package.materials import Materials

NONE_FOUND = "The evidence shows none. Added tests, docs, docstrings and fixed findings were looked for."


@dataclass(frozen=True)
class Strength:
    claim: str
    names: list[str]  # What shows it, as Markdown.

    @property
    def with_evidence(self) -> str:
        return f"{self.claim}: {in_words(some(self.names, 6))}."


def strengths_of(materials: Materials) -> list[Strength]:
    return [*_fixes(materials.report), *_tests(materials), *_docstrings(materials), *_docs(materials.report)]


def _fixes(report: Report) -> Iterator[Strength]:
    if report.resolved:
        claim = f"It resolves {count(len(report.resolved), 'finding')} of the earlier head"
        yield Strength(claim, [f"“{words(finding.title)}”" for finding in report.resolved])


def _tests(materials: Materials) -> Iterator[Strength]:
    files = [file for file in _faultless(materials.report, "tests/") if paths.holds_tests(file.path)]
    if files:
        yield _lines_added(files, "test file")
    edited = {file.path for file in files}
    symbols = [symbol for symbol in materials.outline.symbols if symbol.edit is not Edit.REMOVED]
    if touched := [as_span(symbol.name) for symbol in symbols if edited.intersection(symbol.tests)]:
        claim = f"Its tests touch {len(touched):,} of {count(len(symbols), 'new or changed public name')}"
        yield Strength(claim, touched)


def _docstrings(materials: Materials) -> Iterator[Strength]:
    faulted = _faulted(materials.report, "docs/")
    added = [symbol for symbol in materials.outline.symbols if symbol.edit is Edit.ADDED]
    documented = [as_span(each.name) for each in added if each.is_documented and each.path not in faulted]
    if len(documented) > len(added) / 2:
        claim = f"It gives a docstring to {len(documented):,} of {count(len(added), 'new public name')}"
        yield Strength(claim, documented)


def _docs(report: Report) -> Iterator[Strength]:
    if pages := [file for file in _faultless(report, "docs/") if paths.is_public_doc(file.path)]:
        yield _lines_added(pages, "documentation page")


def _lines_added(files: list[FileStat], kind: str) -> Strength:
    claim = f"It adds {count(sum(file.added for file in files), 'line')} to {count(len(files), kind)}"
    return Strength(claim, [as_span(file.path) for file in files])


def _faultless(report: Report, family: str) -> list[FileStat]:
    """The files that grow. A test that cannot fail is no strength, nor is a page with a broken link."""
    faulted = _faulted(report, family)
    return [file for file in report.files if file.added > file.removed and file.path not in faulted]


def _faulted(report: Report, family: str) -> set[str]:
    return {
        place.path
        for finding in report.findings
        if finding.counts and (finding.rule.startswith(family) or finding.severity.is_blocking)
        for place in finding.places
    }
