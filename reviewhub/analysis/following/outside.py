"""Follows the findings of people, or of one tool or model, whose runs come at their own times."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from reviewhub.analysis.following.matching import match
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import Outcome, as_earlier
from reviewhub.analysis.following.renames import Renames
from reviewhub.analysis.report import Finding, FindingSource, FindingStatus


@dataclass(frozen=True)
class Run:
    """What one source has said about a head. By default, nothing."""

    findings: Sequence[Finding] = ()
    is_complete: bool = False
    unseen: Collection[str] = ()  # Paths that even a complete run says nothing of.

    def has_looked_for(self, finding: Finding) -> bool:
        return self.is_complete and not any(place.path in self.unseen for place in finding.places)


def carry(earlier: Sequence[Finding], run: Run, moves: Moves) -> Outcome:
    """Takes findings to a later head, which `run` may have reached first."""
    moved = as_earlier(moves.move(finding) for finding in earlier)
    deleted = [each for each in moved if _is_from_a_tool(each) and moves.is_exact and moves.is_deleted(each)]
    return settle(Outcome([each for each in moved if each not in deleted], deleted), run, moves.renames)


def settle(before: Outcome, run: Run, renames: Renames) -> Outcome:
    """Sets a run against what stood at its head before it."""
    earlier = [*before.present, *before.unverified, *before.resolved]
    matched = match(earlier, run.findings, renames)
    present = [_heir(each, matched.forebears.get(each.fingerprint, each)) for each in matched.findings]
    missing = {finding.fingerprint for finding in matched.missing}
    resolved = [finding for finding in before.resolved if finding.fingerprint in missing]
    unverified: list[Finding] = []
    for finding in (*before.present, *before.unverified):
        if finding.fingerprint in matched.forebears:
            continue
        is_looked_for = run.has_looked_for(finding)
        if finding.vouched_by or not (is_looked_for or finding.is_outdated):
            present.append(finding)
        # A model's silence fixes nothing, and nor does that of a second run on one head.
        elif (
            _is_from_a_tool(finding)
            and finding.fingerprint in missing
            and finding.status is FindingStatus.OPEN
        ):
            (resolved if is_looked_for else unverified).append(finding)
    return Outcome(present, resolved, unverified)


def _heir(finding: Finding, forebear: Finding) -> Finding:
    """The words that a person has vouched for stay."""
    if forebear.vouched_by:
        return replace(forebear, places=finding.places, is_outdated=finding.is_outdated)
    return replace(finding, status=forebear.status)


def _is_from_a_tool(finding: Finding) -> bool:
    return finding.source is FindingSource.TOOL
