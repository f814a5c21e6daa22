"""The open findings, numbered so that each view can point to the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reviewhub.analysis.report import Finding, Severity
from reviewhub.analysis.wording import count
from reviewhub.reports.package import markup
from reviewhub.reports.package.aspects import Aspect, aspect_of
from reviewhub.reports.package.estimates import duration, minutes_to_fix
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import REVIEW
from reviewhub.reports.prose import printable
from reviewhub.reports.starter.module import untested

_MOST_IN_FULL = 15  # For each aspect. The rest get a row each.


@dataclass(frozen=True)
class Entry:
    label: str  # Such as `F3`.
    finding: Finding
    aspect: Aspect
    minutes: int
    is_in_full: bool

    @property
    def is_before_merge(self) -> bool:
        """The assessment says yes only when none of these is left."""
        return self.finding.severity < Severity.P3

    @property
    def heading(self) -> str:
        """Not escaped."""
        return f"{self.label}. {printable(markup.one_line(self.finding.title))}".strip()

    @property
    def link(self) -> str:
        return markup.view_link(REVIEW, self.heading if self.is_in_full else self.aspect, self.label)


def entries_of(materials: Materials) -> list[Entry]:
    """Those that weigh in the assessment, worst first."""
    counted = (finding for finding in materials.report.findings if finding.counts)
    untested_symbols = len(untested(materials.outline))
    seen: Counter[Aspect] = Counter()
    entries = []
    for number, finding in enumerate(sorted(counted, key=lambda finding: finding.severity), 1):
        aspect = aspect_of(finding)
        seen[aspect] += 1
        minutes = minutes_to_fix(finding, untested_symbols)
        entries.append(Entry(f"F{number}", finding, aspect, minutes, seen[aspect] <= _MOST_IN_FULL))
    return entries


def effort(entries: Iterable[Entry]) -> str:
    return duration(sum(entry.minutes for entry in entries))


def tally(entries: Sequence[Entry]) -> str:
    counts = Counter(entry.finding.severity for entry in entries)
    return ", ".join(f"{counts[severity]:,} {severity.label.lower()}" for severity in sorted(counts))


def where(materials: Materials, finding: Finding) -> str:
    """Its first place, and how many others it has."""
    if not finding.places:
        return "the whole change"
    first, *others = finding.places
    more = f" and {count(len(others), 'more place')}" if others else ""
    return markup.code_link(materials, first.path, first.line, first.end_line) + more


def headline(finding: Finding) -> str:
    source = f" ({markup.words(finding.provenance)})" if finding.provenance else ""
    return f"**{finding.severity}** {markup.words(finding.title)}{source}"
