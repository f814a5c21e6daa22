"""Replays standards over changes that were merged, to see how often each rule would have fired."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from reviewhub.analysis.change import Change, Description
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.report import Finding, Report
from reviewhub.analysis.rule import Rule
from reviewhub.analysis.standards import Standards
from reviewhub.git import history
from reviewhub.git.history import LoggedCommit
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


@dataclass(frozen=True)
class MergedChange:
    """One step of a branch's own line: a merge, a squashed pull request or a direct commit."""

    commit: LoggedCommit
    description: Description | None = None  # History has none, but a caller may know it.

    def read(self, repo: Repo, limits: Limits) -> Change:
        change = Change.between(repo, self.commit.parents[0], self.commit.id, limits)
        return replace(change, description=self.description)


def merged_changes(repo: Repo, tip: str, last: int) -> list[MergedChange]:
    """Newest first. A commit with no parent is an import or the edge of a shallow clone, and is left out."""
    commits = history.log(repo, "--first-parent", tip, merges=True, limit=last)
    return [MergedChange(commit) for commit in commits if commit.parents]


def replay(
    repo: Repo, changes: Sequence[MergedChange], standards: Standards, limits: Limits
) -> Iterator[tuple[MergedChange, Report]]:
    for change in changes:
        yield change, analyze(change.read(repo, limits), limits, standards)


@dataclass
class RuleTally:
    rule: Rule
    ran_on: int = 0
    fired_on: int = 0
    failed_on: int = 0
    findings: int = 0
    examples: list[tuple[LoggedCommit, Finding]] = field(default_factory=list)  # One from a change.


class Tally:
    """Sums up a replay, one report at a time."""

    def __init__(self, standards: Standards, *, examples: int) -> None:
        self.standards = standards
        self.changes = self.with_findings = self.blocked = 0
        self.partial: list[LoggedCommit] = []
        self.checklists: Counter[str] = Counter({checklist.name: 0 for checklist in standards.checklists})
        self._rules = {rule.id: RuleTally(rule) for rule in standards.rules}
        self._most_examples = examples

    def add(self, change: MergedChange, report: Report) -> None:
        self.changes += 1
        self.with_findings += bool(report.findings)
        self.blocked += any(finding.severity.is_blocking for finding in report.findings)
        if report.validation.is_partial:
            self.partial.append(change.commit)
        for checklist in self.standards.checklists:
            self.checklists[checklist.name] += any(file.path in checklist.paths for file in report.files)
        for rule_id, tally in self._rules.items():
            findings = [finding for finding in report.findings if finding.rule == rule_id]
            has_failed = rule_id in report.validation.failed
            tally.ran_on += has_failed or rule_id in report.validation.ran
            tally.failed_on += has_failed
            tally.fired_on += bool(findings)
            tally.findings += len(findings)
            if findings and len(tally.examples) < self._most_examples:
                tally.examples.append((change.commit, findings[0]))

    @property
    def rules(self) -> list[RuleTally]:
        """Those that fire most often come first."""
        return sorted(self._rules.values(), key=lambda tally: (-tally.fired_on, tally.rule.id))
