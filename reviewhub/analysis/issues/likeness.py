"""Whether two issues report the same thing. A wrong "yes" can close a real report, so doubt means no."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from reviewhub.analysis.issues.gists import Error, Gist
from reviewhub.analysis.wording import in_words

RARE_SHARE = 0.02
FEW_ISSUES = 4  # In a small project, a word is rare if no more than these have it.
TITLE_FACTOR = 2
LEAST_RARE_WORDS = 3
LEAST_TITLE_WORDS = 3
# How alike the titles must be, and how alike all the words. Either pair will do.
SAME_WORDING = ((0.8, 0.4), (0.5, 0.5))
# A text that was sent twice, whatever its titles: how alike, and with how many rare words.
RESENT_WORDING, RESENT_RARE_WORDS = 0.9, 5
# One message can have many causes. Without the same traceback, the words must bear it out.
WORDING_WITH_ERROR, WORDING_WITH_SYMPTOM = 0.2, 0.35
WORDS_SHOWN = 5

_OPENS_WITH_NAME = re.compile(r"""\w+: (?:\w+ ){0,3}['"][\w.-]+['"]""")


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
    errors = _same_error(one, other)
    if errors and _is_same_traceback(*errors):
        return Likeness(wording, _about_error(*errors), has_same_error=True)
    if _has_own_subject(one, other) and _has_own_subject(other, one):
        return Likeness(wording)
    if errors and _speaks_for_itself(*errors):
        return Likeness(wording, _about_error(*errors), has_same_error=True)
    if errors and wording >= (WORDING_WITH_SYMPTOM if errors[0].is_symptom else WORDING_WITH_ERROR):
        return Likeness(wording, f"{_about_error(*errors)}, and in similar words", has_same_error=True)
    shared = _rare_words_shared(one, other, rarity)
    if not (one.errors and other.errors) and _is_same_wording(one, other, wording, len(shared), rarity):
        return Likeness(wording, _about_words(shared))
    return Likeness(wording)


def _same_error(one: Gist, other: Gist) -> tuple[Error, Error] | None:
    """One's root cause, of which the other may quote more. Raised elsewhere, it is another fault."""
    pairs = [(a, b) for a in one.errors[:1] for b in other.errors]
    pairs += [(a, b) for a in one.errors[1:] for b in other.errors[:1]]
    same = ((a, b) for a, b in pairs if a.signature == b.signature)
    return next(((a, b) for a, b in same if not (a.sites and b.sites) or a.sites[0] == b.sites[0]), None)


def _is_same_traceback(one: Error, other: Error) -> bool:
    """As far out as both quote it."""
    frames = list(zip(one.sites, other.sites, strict=False))
    return bool(frames) and all(mine == theirs for mine, theirs in frames) and not one.is_symptom


def _speaks_for_itself(one: Error, other: Error) -> bool:
    """It opens with the name of what is wrong, and no traceback says otherwise."""
    return bool(_OPENS_WITH_NAME.match(one.text)) and not one.is_symptom and not (one.sites and other.sites)


def _is_same_wording(one: Gist, other: Gist, wording: float, rare_words: int, rarity: Rarity) -> bool:
    if wording >= RESENT_WORDING and rare_words >= RESENT_RARE_WORDS:
        return True
    if rare_words < LEAST_RARE_WORDS or min(one.title_length, other.title_length) < LEAST_TITLE_WORDS:
        return False
    titles = _cosine(_weights(one, one.title, rarity), _weights(other, other.title, rarity))
    return any(titles >= of_titles and wording >= of_all for of_titles, of_all in SAME_WORDING)


def _rare_words_shared(one: Gist, other: Gist, rarity: Rarity) -> list[str]:
    """The most telling first."""
    shared = [root for root in one.words if root in other.words and rarity.is_rare(root)]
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
    quoted = in_words([f"“{word}”" for word in words[:WORDS_SHOWN]])
    return f"Both speak of {quoted}, which few other issues do"
