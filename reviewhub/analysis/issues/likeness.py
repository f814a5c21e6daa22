"""Whether two issues report the same thing. A wrong "yes" can close a real report, so doubt means no."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from reviewhub.analysis.issues.gists import Error, Gist

RARE_SHARE = 0.02
FEW_ISSUES = 4  # In a small project, a word is rare if no more than these have it.
TITLE_FACTOR = 2
LEAST_MESSAGE_WORDS = 5
LEAST_RARE_WORDS = 2
LEAST_TITLE_WORDS = 3
# How alike the titles must be, and how alike all the words. Either pair will do.
SAME_WORDING = ((0.8, 0.3), (0.4, 0.5))
SAME_WORDING_WITH_ERROR = 0.3
WORDS_SHOWN = 5


@dataclass(frozen=True)
class Rarity:
    issues: int
    holders: Mapping[str, int]  # How many issues have each term.

    def weight(self, term: str) -> float:
        """Next to nothing for what nearly all have, such as the sentences of a template."""
        return math.log((self.issues + 2) / (self.holders.get(term, 0) + 1))

    def is_rare(self, term: str) -> bool:
        return self.holders.get(term, 0) <= max(FEW_ISSUES, RARE_SHARE * self.issues)


@dataclass(frozen=True)
class Likeness:
    """Of an issue to one other. `reason` is empty unless it seems to be a duplicate."""

    wording: float  # From 0 to 1.
    reason: str = ""
    has_same_error: bool = False

    @property
    def strength(self) -> float:
        return self.has_same_error + self.wording


def compare(one: Gist, other: Gist, rarity: Rarity) -> Likeness:
    wording = _cosine(_weights(one, one.words, rarity), _weights(other, other.words, rarity))
    if errors := _same_error(one, other):
        if _is_conclusive(*errors, rarity):
            return Likeness(wording, _about_error(*errors), has_same_error=True)
        if wording >= SAME_WORDING_WITH_ERROR and (shared := _telling_words(one, other, rarity)):
            return Likeness(wording, f"{_about_error(*errors)}. {_about_words(shared)}", has_same_error=True)
    elif not (one.errors and other.errors) and _is_same_wording(one, other, wording, rarity):
        return Likeness(wording, _about_words(_telling_words(one, other, rarity)))
    return Likeness(wording)


def _same_error(one: Gist, other: Gist) -> tuple[Error, Error] | None:
    """One's root cause, of which the other may quote more. Raised elsewhere, it is another fault."""
    pairs = [(a, b) for a in one.errors[:1] for b in other.errors]
    pairs += [(a, b) for a in one.errors[1:] for b in other.errors[:1]]
    same = ((a, b) for a, b in pairs if a.signature == b.signature)
    return next(((a, b) for a, b in same if not (a.sites and b.sites) or a.sites[0] == b.sites[0]), None)


def _is_conclusive(one: Error, other: Error, rarity: Rarity) -> bool:
    if one.is_symptom:
        return False
    if one.sites and other.sites:
        return all(mine == theirs for mine, theirs in zip(one.sites, other.sites, strict=False))
    return len(one.signature.split()) > LEAST_MESSAGE_WORDS and rarity.is_rare(one.term)


def _is_same_wording(one: Gist, other: Gist, wording: float, rarity: Rarity) -> bool:
    titles = _cosine(_weights(one, one.title, rarity), _weights(other, other.title, rarity))
    return (
        any(titles >= of_titles and wording >= of_all for of_titles, of_all in SAME_WORDING)
        and min(len(one.title), len(other.title)) >= LEAST_TITLE_WORDS
        and bool(_telling_words(one, other, rarity))
    )


def _telling_words(one: Gist, other: Gist, rarity: Rarity) -> list[str]:
    """The rare words that they share, best first. None if there are too few, or the subjects differ."""
    shared = [root for root in one.words if root in other.words and rarity.is_rare(root)]
    if len(shared) < LEAST_RARE_WORDS or (_has_own_subject(one, other) and _has_own_subject(other, one)):
        return []
    shared.sort(key=lambda root: (root not in one.title, -rarity.weight(root), root))
    return [one.words[root] for root in shared]


def _has_own_subject(one: Gist, other: Gist) -> bool:
    """Its title names what the other never mentions. The only word that differs counts as a name."""
    own = [mine for mine, theirs in zip_longest(one.title, other.title) if mine != theirs]
    names = own if len(own) == 1 and len(one.title) == len(other.title) else one.names
    return any(name not in other.words for name in names)


def _weights(gist: Gist, roots: Collection[str], rarity: Rarity) -> dict[str, float]:
    return {root: rarity.weight(root) * (TITLE_FACTOR if root in gist.title else 1) for root in roots}


def _cosine(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    shared = sum(weight * other.get(root, 0) for root, weight in one.items())
    return shared and shared / (math.hypot(*one.values()) * math.hypot(*other.values()))


def _about_error(one: Error, other: Error) -> str:
    error = one.text.replace("`", "'")
    place = f", raised by {one.sites[0]}" if one.sites and other.sites else ""
    return f"Both report `{error}`{place}"


def _about_words(words: list[str]) -> str:
    if not words:
        return ""
    *others, last = (f"“{word}”" for word in words[:WORDS_SHOWN])
    return f"Both speak of {', '.join(others)} and {last}, which few other issues do"
