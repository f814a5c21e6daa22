"""Hands on fingerprints and the keys of places, which are what dismissals and answers hold on to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.report import Finding, Place, Trail

# What two places must share to be one, the best evidence first. Nothing false counts.
_SIGNS: tuple[Callable[[Place], Hashable], ...] = (
    lambda place: place.trail is Trail.SAME and (place.path, place.line),
    lambda place: place.anchor and (place.path, place.anchor),
    lambda place: place.key,
)


def inherit(finding: Finding, forebear: Finding, *, is_sure: bool = True) -> Finding:
    """In doubt, its places count as new. That keeps the discussion, and reopens a dismissal."""
    keys = _inherited_keys(forebear.places, finding.places) if is_sure else {}
    old_keys = {place.key for place in forebear.places}
    taken = old_keys | {place.key for place in finding.places}
    for index, place in enumerate(finding.places):
        if index not in keys:
            keys[index] = _fresh(place.key, taken) if place.key in old_keys else place.key
    places = tuple(replace(place, key=keys[index]) for index, place in enumerate(finding.places))
    return _known_as(forebear.fingerprint, replace(finding, places=places))


def unused(finding: Finding, taken: set[str]) -> Finding:
    """The finding under a fingerprint that is not in `taken`, which gains it."""
    return _known_as(_fresh(finding.fingerprint, taken), finding)


def recall(findings: Sequence[Finding], known: Iterable[Finding]) -> list[Finding]:
    """Gives each the fingerprint that it last went by, and none that another has inherited.

    `known` are all that the pull request has had, the most recent first.
    """
    latest: dict[str, Finding] = {}
    for finding in known:
        latest.setdefault(finding.fingerprint, finding)
    by_own = {each.own_fingerprint or each.fingerprint: each for each in reversed(latest.values())}
    taken = {*latest, *(finding.fingerprint for finding in findings)}

    def recalled(finding: Finding) -> Finding:
        if former := by_own.get(finding.fingerprint):
            # Their line numbers may be those of any head.
            places = tuple(replace(place, trail=Trail.LOST) for place in former.places)
            return inherit(finding, replace(former, places=places))
        return unused(finding, taken) if finding.fingerprint in latest else finding

    return [recalled(finding) for finding in findings]


def _inherited_keys(earlier: Sequence[Place], later: Sequence[Place]) -> dict[int, str]:
    """By position in `later`."""
    keys: dict[int, str] = {}
    for sign in _SIGNS:
        used, free = set(keys.values()), defaultdict(list)
        for place in earlier:
            if place.key not in used and sign(place):
                free[sign(place)].append(place.key)
        for index, place in enumerate(later):
            if index not in keys and (waiting := free.get(sign(place))):
                keys[index] = waiting.pop(0)
    return keys


def _known_as(fingerprint: str, finding: Finding) -> Finding:
    own = finding.own_fingerprint or finding.fingerprint
    return replace(finding, fingerprint=fingerprint, own_fingerprint="" if own == fingerprint else own)


def _fresh(name: str, taken: set[str]) -> str:
    while name in taken:
        name = digest(name)
    taken.add(name)
    return name
