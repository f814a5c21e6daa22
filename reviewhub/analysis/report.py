"""The result of a review, as plain values."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from reviewhub.analysis.wording import count, listing


class Severity(StrEnum):
    """Sorts worst first."""

    P0 = "P0"
    P1 = "P1"
    P2 = "P2"
    P3 = "P3"

    @property
    def label(self) -> str:
        return {"P0": "Critical", "P1": "High", "P2": "Medium", "P3": "Low"}[self]

    @property
    def is_blocking(self) -> bool:
        return self <= Severity.P1


class FindingStatus(StrEnum):
    NEW = "new"
    OPEN = "open"
    DISMISSED = "dismissed"


class FindingSource(StrEnum):
    RULE = "rule"
    REVIEWER = "reviewer"
    TOOL = "tool"
    MODEL = "model"


class Readiness(StrEnum):
    YES = "yes"
    WITH_FIXES = "with-fixes"
    NO = "no"
    INCOMPLETE = "incomplete"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


class Trail(IntEnum):
    """How well a place was followed from the head at which it was found. Sorts best first."""

    SAME = 0  # Its line is there, but for renames and spacing.
    SIMILAR = 1
    LOST = 2


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    end_line: int
    key: str  # Identifies the place within its finding, wherever its lines move.
    excerpt: tuple[tuple[int, str], ...]  # Numbered lines of the head.
    anchor: str = ""  # A digest of what a rule found here. Unlike the key, it is never inherited.
    trail: Trail = Trail.SAME


@dataclass(frozen=True)
class Finding:
    fingerprint: str
    rule: str
    severity: Severity
    title: str
    places: tuple[Place, ...]  # Empty for a finding about the whole change.
    what: str
    why: str
    how: str
    status: FindingStatus = FindingStatus.NEW
    source: FindingSource = FindingSource.RULE
    source_name: str = ""  # Of the tool or the model.
    vouched_by: str = ""  # The reviewer who wrote it, or who confirmed a model's.
    is_outdated: bool = False  # Its lines have changed since, and only a person can say if that fixed it.
    fixed_by: str = ""  # The reviewer who said so.
    places_fixed: int = 0  # How many it has lost since the earlier head.
    own_fingerprint: str = ""  # The one that it came with, if it has inherited another.
    search: str = ""  # Its rule's entry in `Standards.searches`, when it was found.

    @property
    def location(self) -> str:
        """Of its first place, as code."""
        return "".join(f"`{place.path}:{place.line}`" for place in self.places[:1])

    @property
    def is_advisory(self) -> bool:
        return self.source is FindingSource.MODEL and not self.vouched_by

    @property
    def counts(self) -> bool:
        """It weighs in the assessment."""
        return self.status is not FindingStatus.DISMISSED and not self.is_advisory

    @property
    def provenance(self) -> str:
        """Where it comes from, in words. Empty for a rule's."""
        standing = f"confirmed by {self.vouched_by}" if self.vouched_by else "advisory"
        return {
            FindingSource.RULE: "",
            FindingSource.REVIEWER: f"Reviewer {self.vouched_by}",
            FindingSource.TOOL: f"Tool {self.source_name}",
            FindingSource.MODEL: f"Model {self.source_name}, {standing}",
        }[self.source]


@dataclass(frozen=True)
class FileStat:
    path: str
    added: int
    removed: int


@dataclass(frozen=True)
class Validation:
    ran: tuple[str, ...]  # The ids of the rules that ran to the end.
    not_checked: tuple[str, ...]  # Sentences.
    is_partial: bool
    failed: tuple[str, ...] = ()  # The ids of the rules that crashed or ran out of time.
    commands: tuple[str, ...] = ()  # What a person should still run.
    unread: tuple[str, ...] = ()  # Changed files that most rules pass over: generated, binary or links.
    left_out: tuple[str, ...] = ()  # Files, changed or not, that a limit or a fault kept from some rule.
    standards: str = ""  # Where the rules came from, in words. Empty if that is not known.
    outside: tuple[str, ...] = ()  # Sentences on what a tool or a model checked.
    unfinished_tools: tuple[str, ...] = ()  # Their notes are among `not_checked`.


@dataclass(frozen=True)
class Assessment:
    ready: Readiness
    reason: str


@dataclass(frozen=True)
class Report:
    base: str
    head: str
    files: tuple[FileStat, ...]
    findings: tuple[Finding, ...]
    validation: Validation
    resolved: tuple[Finding, ...] = ()
    open_questions: tuple[str, ...] = ()
    since: str = ""  # The earlier head that `resolved`, `unverified` and each status refer to.
    unverified: tuple[Finding, ...] = ()  # Earlier findings that were not looked for again.
    renamed: tuple[tuple[str, str], ...] = ()  # Files, classes and functions since then: old and new name.

    @property
    def summary(self) -> str:
        added = sum(file.added for file in self.files)
        removed = sum(file.removed for file in self.files)
        size = f"{count(len(self.files), 'file')} changed (+{added:,} -{removed:,})."
        if tally := self._tally():
            kinds = ", ".join(f"{tally[severity]} {severity.label.lower()}" for severity in sorted(tally))
            outcome = f"{count(tally.total(), 'finding')}: {kinds}."
        else:
            outcome = "No open findings." if self.findings else "No findings."
        if advisory := sum(
            finding.is_advisory and finding.status is not FindingStatus.DISMISSED for finding in self.findings
        ):
            outcome += f" A model suggests {count(advisory, 'finding')} that no reviewer has confirmed."
        return f"{size} {outcome}{self._doubt()}{self._caveat()}"

    @property
    def files_checked(self) -> int:
        skipped = {*self.validation.unread, *self.validation.left_out}
        return sum(file.path not in skipped for file in self.files)

    @property
    def assessment(self) -> Assessment:
        tally = self._tally()
        if critical := tally[Severity.P0]:
            reason = f"{count(critical, 'critical finding')} must be fixed first."
            return Assessment(Readiness.NO, reason + self._caveat())
        if serious := tally[Severity.P1] + tally[Severity.P2]:
            reason = f"{count(serious, 'finding')} should be fixed or dismissed first."
            return Assessment(Readiness.WITH_FIXES, reason + self._caveat())
        if self.validation.is_partial:
            return Assessment(Readiness.INCOMPLETE, self._caveat().strip())
        if not self.files:
            return Assessment(Readiness.INCOMPLETE, "No file changes, so there is nothing to review.")
        found = "Only minor findings are open." if tally else "No finding is open."
        limits = "The rules run no tests and do not judge the design."
        return Assessment(Readiness.YES, f"{found}{self._doubt()} {limits}")

    def _tally(self) -> Counter[Severity]:
        return Counter(finding.severity for finding in self.findings if finding.counts)

    def _doubt(self) -> str:
        number, tools = len(self.unverified), self.validation.unfinished_tools
        earlier = f" Not checked again: {count(number, 'earlier finding')}." if number else ""
        return earlier + (f" The results of {listing(tools)} are incomplete." if tools else "")

    def _caveat(self) -> str:
        if not self.validation.is_partial:
            return ""
        figures = []
        if (checked := self.files_checked) < len(self.files):
            figures.append(f"{checked:,} of {count(len(self.files), 'file')} checked")
        if failed := self.validation.failed:
            figures.append(f"{count(len(failed), 'analyzer')} failed")
        return f" Part of the change was not checked{': ' if figures else ''}{', '.join(figures)}."
