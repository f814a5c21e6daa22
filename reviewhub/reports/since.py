"""What a push did to the findings, in the words that every report and the page use."""

from dataclasses import dataclass

from reviewhub.analysis.report import Finding, FindingStatus, Report
from reviewhub.analysis.wording import count, in_words, some

_RENAMES_NAMED = 5


@dataclass(frozen=True)
class Entry:
    finding: Finding
    note: str = ""

    def __str__(self) -> str:
        return " · ".join([f"[{self.finding.severity}] {self.finding.title}", *self.details])

    @property
    def details(self) -> list[str]:
        return [each for each in (self.finding.location, self.finding.provenance, self.note) if each]


@dataclass(frozen=True)
class Progress:
    """All its text is plain, with code between backticks, and still has to be escaped."""

    since: str  # The earlier head, shortened. Empty if this one was analysed twice and there is no other.
    fixed: list[Entry]
    partly_fixed: list[Entry]  # These are among the remaining too.
    remaining: list[Entry]
    new: list[Entry]
    unverified: list[Entry]
    renames: str  # A sentence, or nothing.

    @property
    def improvements(self) -> list[Entry]:
        return [*self.fixed, *self.partly_fixed]

    @property
    def tally(self) -> str:
        partly = f" ({len(self.partly_fixed):,} partly fixed)" if self.partly_fixed else ""
        unverified = f", {len(self.unverified):,} not checked again" if self.unverified else ""
        return (
            f"{len(self.fixed):,} fixed, {len(self.remaining):,} still open{partly}, "
            f"{len(self.new):,} new{unverified}."
        )

    @property
    def groups(self) -> dict[str, list[Entry]]:
        """By heading, those that are not empty."""
        groups = {
            "Improvements made": self.improvements,
            "What remains": self.remaining,
            "What is new": self.new,
            "Not checked again": self.unverified,
        }
        return {heading: entries for heading, entries in groups.items() if entries}


def progress_of(report: Report) -> Progress | None:
    """None if there is nothing earlier to speak of. Dismissed and advisory findings are left out."""
    if not (report.since or report.resolved or report.unverified):
        return None
    counted = [finding for finding in report.findings if finding.counts]
    remaining = [finding for finding in counted if finding.status is FindingStatus.OPEN]
    return Progress(
        since=report.since[:8],
        fixed=[Entry(each, each.fixed_by and f"marked fixed by {each.fixed_by}") for each in report.resolved],
        partly_fixed=[
            Entry(each, f"{count(each.places_fixed, 'place')} fixed, {len(each.places):,} left")
            for each in remaining
            if each.places_fixed
        ],
        remaining=[Entry(each, "its lines have changed" * each.is_outdated) for each in remaining],
        new=[Entry(each) for each in counted if each.status is FindingStatus.NEW],
        unverified=[Entry(each) for each in report.unverified],
        renames=_renames(report.renamed),
    )


def _renames(pairs: tuple[tuple[str, str], ...]) -> str:
    named = [f"`{old}` to `{new}`" for old, new in pairs]
    return f"Renames followed: {in_words(some(named, _RENAMES_NAMED))}." if pairs else ""
