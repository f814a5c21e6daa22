"""Looks areas up by the words that name them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from reviewers import words
from reviewers.models import Area

# Alone, these are in too many titles and paths to tell an area, unless as a whole tag or folder name.
_VAGUE = words.stems("core model")
# And these tell one only if they are its whole name: "Intel CPU/GPU" is not about every GPU.
_VAGUE_IN_A_LIST = _VAGUE | words.stems("api build config cpu executor gpu memory release test")


@dataclass(frozen=True)
class _Term:
    """Words that name an area when they stand close together, in any order."""

    stems: frozenset[str]
    area: Area
    name: str

    def is_in(self, places: Mapping[str, Sequence[range]]) -> bool:
        if not self.stems <= places.keys():
            return False
        starts = {place.start for stem in self.stems for place in places[stem]}
        # One other word may come between them.
        windows = (range(start, start + len(self.stems) + 1) for start in starts)
        return any(
            all(any(place.start in window for place in places[stem]) for stem in self.stems)
            for window in windows
        )


class AreaNames:
    def __init__(self, areas: Iterable[Area]) -> None:
        self._by_key: dict[frozenset[str], list[Area]] = defaultdict(list)
        self._by_word: dict[str, list[_Term]] = defaultdict(list)
        for area in areas:
            self.add(area)

    def add(self, area: Area) -> None:
        for name in (area.name, *area.spellings):
            self._add_name(name, area, _VAGUE)
            # "Parser / Lexer" is also called by each of its parts.
            for part in words.topics(name):
                if words.is_same_name(part, name):
                    continue
                if words.is_setting(part):  # as in "Intel CPU/GPU"
                    self._add_name(f"{name.split()[0]} {part}", area, _VAGUE_IN_A_LIST)
                else:
                    self._add_name(part, area, _VAGUE_IN_A_LIST)

    def add_alias(self, name: str, area: Area) -> None:
        """A name that counts only when it is the whole text."""
        for key in words.keys(name):
            self._by_key[key].append(area)

    def called(self, text: str) -> list[Area]:
        """The areas for which the whole text is a name."""
        return [area for key in words.keys(text) for area in self._by_key.get(key, ())]

    def mentioned_in(self, text: str) -> Iterator[tuple[Area, str]]:
        """Each area that the text names, with the name."""
        places = words.places(text)
        for word in places:
            for term in self._by_word.get(word, ()):
                if term.is_in(places):
                    yield term.area, term.name

    def _add_name(self, name: str, area: Area, vague: frozenset[str]) -> None:
        self.add_alias(name, area)
        for stems in _forms(name):
            if len(stems) > 1 or not stems <= vague:
                self._by_word[min(stems)].append(_Term(stems, area, name))


@lru_cache(maxsize=10_000)
def _forms(name: str) -> tuple[frozenset[str], ...]:
    forms, parts = list(words.keys(name)), name.split()
    # A name of three words may lose the middle one: kv_offload/ is "KV cache offloading".
    if len(parts) == 3 and len(words.stems(name)) == 3:
        forms.append(words.stems(f"{parts[0]} {parts[-1]}"))
    return tuple(forms)
