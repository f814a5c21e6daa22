"""How alike two changes are: the cosine of their terms, with rare terms counting most."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# An even sample tells where a sweeping change lies as well as all of its files do.
MOST_PATHS = 100

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


class Index:
    """Changes are numbered in the order in which they are added."""

    def __init__(self) -> None:
        self._postings: dict[str, tuple[array[int], array[float]]] = {}
        self._size = 0

    def add(self, terms: Mapping[str, int]) -> None:
        for term, weight in self._weigh(terms).items():
            if term not in self._postings:
                self._postings[term] = array("q"), array("d")
            changes, weights = self._postings[term]
            changes.append(self._size)
            weights.append(weight)
        self._size += 1

    def likeness(self, terms: Mapping[str, int]) -> Floats:
        """To each change, from 0 to 1."""
        shared = {term: weight for term, weight in self._weigh(terms).items() if term in self._postings}
        postings = [self._postings[term] for term in shared]
        changes = np.frombuffer(b"".join(changes for changes, _ in postings), np.int64)
        theirs = np.frombuffer(b"".join(weights for _, weights in postings))
        ours = np.repeat(list(shared.values()), [len(changes) for changes, _ in postings]) if shared else 0
        return totals(changes, theirs * ours, self._size)

    def _weigh(self, terms: Mapping[str, int]) -> dict[str, float]:
        weights = {}
        for term, count in terms.items():
            seen = len(self._postings[term][0]) if term in self._postings else 0
            weights[term] = (1 + math.log(count)) * math.log((self._size + 2) / (seen + 1))
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def totals(groups: Ints, weights: Floats, size: int) -> Floats:
    """The sum of the weights in each of `size` groups."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)


def place_terms(paths: Sequence[str]) -> Counter[str]:
    """The files, their folders, and the words in the files' names."""
    return Counter(chain.from_iterable(map(_place_terms, _sample(paths))))


def word_terms(paths: Sequence[str], title: str) -> Counter[str]:
    """Wherever they stand, so that tests/lora/ is like src/lora.py."""
    return Counter(chain(_words(title[:500]), *map(_words, _sample(paths))))


def folders_of(path: str) -> Iterator[str]:
    """Innermost first, each with its final slash."""
    while path := path.rpartition("/")[0]:
        yield f"{path}/"


def _sample(paths: Sequence[str]) -> Sequence[str]:
    return paths[:: math.ceil(len(paths) / MOST_PATHS)] if paths else ()


@lru_cache(maxsize=20_000)
def _place_terms(path: str) -> tuple[str, ...]:
    # No path starts with a slash, so a word is never taken for a file.
    return path, *folders_of(path), *(f"/{word}" for word in _words(path.rpartition("/")[2]))


@lru_cache(maxsize=20_000)
def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.lower() for word in _WORD.findall(text)))
