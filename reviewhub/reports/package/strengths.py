"""What speaks for a change. Each is a fact that can be checked, and none says that the code works."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reviewhub.analysis import paths
from reviewhub.analysis.outline.values import Edit
from reviewhub.analysis.report import Report
from reviewhub.analysis.wording import count, in_words, some
from reviewhub.reports.escaping import as_span
from reviewhub.reports.package.markup import words
from reviewhub.reports.package.materials import Materials

NONE_FOUND = "The evidence shows none. Added tests, docs, docstrings and fixed findings were looked for."

_FEWEST_LINES = 10


@dataclass(frozen=True)
class Strength:
    claim: str
    names: list[str]  # What shows it, as Markdown.

    @property
    def with_evidence(self) -> str:
        return f"{self.claim}: {in_words(some(self.names, 6))}."


def strengths_of(materials: Materials) -> list[Strength]:
    report = materials.report
    return [
        *_fixes(report),
        *_tested(materials),
        *_growth(report, "tests", paths.holds_tests, "tests/"),
        *_docstrings(materials),
        *_growth(report, "docs", paths.is_public_doc, "docs/"),
    ]


def _fixes(report: Report) -> Iterator[Strength]:
    if report.resolved:
        claim = f"It resolves {count(len(report.resolved), 'earlier finding')}"
        yield Strength(claim, [f"“{words(finding.title)}”" for finding in report.resolved])


def _tested(materials: Materials) -> Iterator[Strength]:
    faulted = _faulted(materials.report, "tests/")
    edited = {file.path for file in materials.report.files if file.added} - faulted
    symbols = materials.outline.present
    touched = [as_span(symbol.name) for symbol in symbols if edited.intersection(symbol.tests)]
    if len(touched) > len(symbols) / 2:
        claim = f"Its tests touch {len(touched):,} of {count(len(symbols), 'new or changed public name')}"
        yield Strength(claim, touched)


def _docstrings(materials: Materials) -> Iterator[Strength]:
    faulted = _faulted(materials.report, "docs/")
    added = [symbol for symbol in materials.outline.symbols if symbol.edit is Edit.ADDED]
    documented = [as_span(each.name) for each in added if each.is_documented and each.path not in faulted]
    if len(documented) > len(added) / 2:
        claim = f"It gives a docstring to {len(documented):,} of {count(len(added), 'new public name')}"
        yield Strength(claim, documented)


def _growth(report: Report, kind: str, is_of_kind: Callable[[str], bool], family: str) -> Iterator[Strength]:
    """A test that cannot fail is no strength, nor is a page with a broken link, nor are lines that move."""
    faulted = _faulted(report, family)
    files = [file for file in report.files if is_of_kind(file.path)]
    sound = [file for file in files if file.added and file.path not in faulted]
    growth = sum(file.added for file in sound) - sum(file.removed for file in files)
    if growth >= _FEWEST_LINES:
        yield Strength(f"The {kind} grow by {growth:,} lines", [as_span(file.path) for file in sound])


def _faulted(report: Report, family: str) -> set[str]:
    return {
        place.path
        for finding in report.findings
        if finding.counts and (finding.rule.startswith(family) or finding.severity.is_blocking)
        for place in finding.places
    }
