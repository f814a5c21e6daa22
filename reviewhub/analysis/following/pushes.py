"""Sets the rules' report on a head against their findings at an earlier one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from reviewhub.analysis.following.evidence import Evidence
from reviewhub.analysis.following.matching import Matched, match
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.report import Finding, FindingStatus, Report
from reviewhub.analysis.standards import Standards


@dataclass(frozen=True)
class Outcome:
    """The findings that a head has, and the earlier ones that it lacks."""

    present: Sequence[Finding]
    resolved: Sequence[Finding] = ()
    unverified: Sequence[Finding] = ()


def follow(
    report: Report, standards: Standards, since: str, earlier: Sequence[Finding], moves: Moves
) -> Report:
    """`earlier` are those that were open or unverified at the head `since`.

    The resolved ones keep their old lines. The unverified ones have been moved, ready for the next push.
    """
    evidence = Evidence(report, standards)
    as_they_were = {finding.fingerprint: finding for finding in earlier}
    matched = match([moves.move(finding) for finding in earlier], report.findings, moves.renames)
    rules_with_news = {each.rule for each in matched.findings if each.status is FindingStatus.NEW}

    resolved, unverified = [], []
    for finding in matched.missing:
        places = [place for place in finding.places if place.path not in moves.gone]
        is_fixed = evidence.covers(finding, places)
        if moves.is_exact:
            is_fixed = is_fixed or moves.is_deleted(finding)
        elif finding.rule in rules_with_news or (moves.is_deleted(finding) and report.validation.is_partial):
            is_fixed = False  # It may only have been renamed.
        if is_fixed:
            resolved.append(as_they_were[finding.fingerprint])
        else:
            unverified.append(replace(finding, places=tuple(places) or finding.places))

    remarks = [] if moves.is_exact else [_about_a_lost_head(since)]
    return replace(
        report,
        findings=tuple(_with_places_fixed(each, matched, evidence, moves) for each in matched.findings),
        resolved=as_earlier(resolved),
        unverified=as_earlier(unverified),
        since=since,
        renamed=moves.renames.pairs,
        validation=replace(report.validation, not_checked=(*report.validation.not_checked, *remarks)),
    )


def keep_unverified(report: Report, standards: Standards, before: Iterable[Finding]) -> Report:
    """A second analysis of a head may reach less than the one `before`, whose findings are then in doubt."""
    evidence = Evidence(report, standards)
    listed = {each.fingerprint for each in (*report.findings, *report.resolved, *report.unverified)}
    unlisted = (each for each in before if each.fingerprint not in listed and evidence.is_same_search(each))
    doubtful = (each for each in unlisted if not evidence.covers(each, each.places))
    return replace(report, unverified=as_earlier([*report.unverified, *doubtful]))


def as_earlier(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Worst first, and without what they said of the push before."""
    worst_first = sorted(findings, key=lambda finding: finding.severity)
    return tuple(replace(each, status=FindingStatus.OPEN, places_fixed=0) for each in worst_first)


def _with_places_fixed(finding: Finding, matched: Matched, evidence: Evidence, moves: Moves) -> Finding:
    if (forebear := matched.forebears.get(finding.fingerprint)) is None:
        return finding
    fixed = sum(
        place.path in moves.gone or evidence.covers(forebear, [place])
        for place in matched.missing_places[finding.fingerprint]
    )
    # A line that was only edited is one place lost and one gained.
    gained = {place.key for place in finding.places} - {place.key for place in forebear.places}
    return replace(finding, places_fixed=max(0, fixed - len(gained)))


def _about_a_lost_head(since: str) -> str:
    return f"The earlier head {since[:8]} can no longer be fetched, so findings were followed by their text."
