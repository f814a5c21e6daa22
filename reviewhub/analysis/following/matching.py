"""Tells which later finding is which earlier one. The earlier ones have been moved to the later head."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from reviewhub.analysis.following.identities import inherit, unused
from reviewhub.analysis.following.renames import Renames
from reviewhub.analysis.report import Finding, FindingStatus, Place, Trail

_FIGURE = re.compile(r"\b\d+\b")

Marks = Callable[[Finding], Iterable[Hashable]]


@dataclass(frozen=True)
class Matched:
    findings: list[Finding]  # The later ones in their order, each with a fingerprint of its own.
    forebears: dict[str, Finding]  # By fingerprint, the earlier ones that have an heir.
    missing: list[Finding]  # The earlier ones that nothing reports any more.
    missing_places: dict[str, list[Place]]  # The same, for the places of each of `forebears`.


def match(earlier: Sequence[Finding], later: Sequence[Finding], renames: Renames) -> Matched:
    def spots(trail: Trail) -> Marks:
        return lambda finding: _spots(finding, finding.places, trail, renames)

    def wording(finding: Finding) -> list[Hashable]:
        text = renames.apply(f"{finding.title} {finding.what}")
        return [(finding.rule, text, place.path, place.anchor) for place in finding.places if place.anchor]

    def named_spots(finding: Finding) -> list[Hashable]:
        return [(finding.fingerprint, spot) for spot in spots(Trail.SAME)(finding)]

    # Lines come before the fingerprint, since a new function can take over the name of an old one.
    pairs: dict[int, Finding] = {}
    for marks in (named_spots, spots(Trail.SAME), lambda finding: [finding.fingerprint], wording):
        _pair(earlier, later, marks, pairs)
    sure = set(pairs)
    _pair(earlier, later, spots(Trail.SIMILAR), pairs)

    forebears = {finding.fingerprint: finding for finding in pairs.values()}
    taken = {finding.fingerprint for finding in (*earlier, *later)}
    earlier_prints = {finding.fingerprint for finding in earlier}
    reported_before = {spot for finding in earlier for spot in spots(Trail.SAME)(finding)}
    findings = []
    for index, finding in enumerate(later):
        if forebear := pairs.get(index):
            findings.append(
                replace(inherit(finding, forebear, is_sure=index in sure), status=FindingStatus.OPEN)
            )
            continue
        is_split_off = not reported_before.isdisjoint(spots(Trail.SAME)(finding))
        own = unused(finding, taken) if finding.fingerprint in earlier_prints else finding
        findings.append(replace(own, status=FindingStatus.OPEN if is_split_off else FindingStatus.NEW))

    # What has merged into another finding is not missing.
    reported = {spot for finding in later for spot in spots(Trail.SAME)(finding)}
    heirless = (finding for finding in earlier if finding.fingerprint not in forebears)
    missing = [finding for finding in heirless if reported.isdisjoint(spots(Trail.SAME)(finding))]
    keys = {finding.fingerprint: {place.key for place in finding.places} for finding in findings}
    missing_places = {
        fingerprint: [
            place
            for place in finding.places
            if place.key not in keys[fingerprint]
            and reported.isdisjoint(_spots(finding, [place], Trail.SAME, renames))
        ]
        for fingerprint, finding in forebears.items()
    }
    return Matched(findings, forebears, missing, missing_places)


def _spots(finding: Finding, places: Iterable[Place], trail: Trail, renames: Renames) -> list[Hashable]:
    """One line can hold several problems of one rule, such as two broken imports. Their titles differ."""
    title = _FIGURE.sub("", renames.apply(finding.title))
    return [(finding.rule, title, place.path, place.line) for place in places if place.trail <= trail]


def _pair(
    earlier: Sequence[Finding], later: Sequence[Finding], marks: Marks, pairs: dict[int, Finding]
) -> None:
    """Adds to `pairs`, which holds forebears by their heirs' positions. The most alike go first."""
    used = {finding.fingerprint for finding in pairs.values()}
    holders = defaultdict(list)
    for old, finding in enumerate(earlier):
        for mark in marks(finding) if finding.fingerprint not in used else ():
            holders[mark].append(old)
    shared = Counter(
        (new, old)
        for new, finding in enumerate(later)
        if new not in pairs
        for mark in marks(finding)
        for old in holders.get(mark, ())
    )
    for (new, old), _ in shared.most_common():
        if new not in pairs and earlier[old].fingerprint not in used:
            pairs[new] = earlier[old]
            used.add(earlier[old].fingerprint)
