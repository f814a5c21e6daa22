"""Measures what two likenesses have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Self

from reviewhub.analysis.likeness.reading import below, holds_code
from reviewhub.analysis.likeness.values import HASH_RANGE, FileLikeness, Likeness

_Pair = tuple[FileLikeness, FileLikeness]


@dataclass(frozen=True)
class Shared:
    """How many things each side has, and how many of them both."""

    both: float
    first: float
    second: float
    is_estimate: bool = False

    def __add__(self, other: Self) -> "Shared":
        counts = (self.both + other.both, self.first + other.first, self.second + other.second)
        return Shared(*counts, is_estimate=self.is_estimate or other.is_estimate)

    @property
    def smaller(self) -> float:
        return min(self.first, self.second)

    @property
    def larger(self) -> float:
        return max(self.first, self.second)

    @property
    def of_smaller(self) -> float:
        return self.both / self.smaller if self.both else 0

    @property
    def of_larger(self) -> float:
        return self.both / self.larger if self.both else 0


@dataclass(frozen=True)
class Overlap:
    first: Likeness
    second: Likeness

    @cached_property
    def files(self) -> list[_Pair]:
        """Those that both change, and new ones that differ only in where they were put."""
        ours, theirs = ({file.path: file for file in each.files} for each in (self.first, self.second))
        same = [(ours[path], theirs[path]) for path in sorted(ours.keys() & theirs.keys())]
        return [*same, *_renamed(_new_in(ours, theirs), _new_in(theirs, ours))]

    @cached_property
    def code_files(self) -> list[_Pair]:
        return [pair for pair in self.files if holds_code(pair[0].path)]

    @cached_property
    def code(self) -> Shared:
        return self._lines("code")

    @cached_property
    def lines(self) -> Shared:
        return self.code + self._lines("rest")

    @cached_property
    def substance(self) -> Shared:
        """The lines of code, unless one has none."""
        return self.code if self.code.smaller else self.lines

    @cached_property
    def additions(self) -> Shared:
        """The added lines among `substance`, as far as both samples reach."""
        kinds = ("code",) if self.code.smaller else ("code", "rest")
        return sum(map(self._additions, kinds), start=Shared(0, 0, 0))

    @cached_property
    def code_elsewhere(self) -> int:
        """The lines of code that the larger has in files which the smaller leaves alone."""
        larger = max(self.first, self.second, key=lambda each: each.code.lines)
        common = {file.path for pair in self.files for file in pair}
        return sum(len(file.code) for file in larger.files if file.path not in common)

    @cached_property
    def touched(self) -> list[tuple[str, str]]:
        """The path and the name of each function or class that both edit."""
        return self._common(attrgetter("touched"))

    @cached_property
    def defined(self) -> list[tuple[str, str]]:
        return self._common(attrgetter("defined"))

    @cached_property
    def names(self) -> Shared:
        first, second = (
            sum(len(file.touched | file.defined) for file in each.files if holds_code(file.path))
            for each in (self.first, self.second)
        )
        return Shared(len(self.touched) + len(self.defined), first, second)

    def _common(self, names_of: Callable[[FileLikeness], frozenset[str]]) -> list[tuple[str, str]]:
        return [(a.path, name) for a, b in self.code_files for name in sorted(names_of(a) & names_of(b))]

    def _additions(self, kind: str) -> Shared:
        of = attrgetter(kind)
        limit = min(of(self.first).below, of(self.second).below)
        first, second = (
            sum(line % 2 for file in each.files for line in below(limit, of(file)))
            for each in (self.first, self.second)
        )
        return Shared(sum(line % 2 for a, b in self.files for line in of(a) & of(b)), first, second)

    def _lines(self, kind: str) -> Shared:
        of = attrgetter(kind)
        first, second = of(self.first), of(self.second)
        limit = min(first.below, second.below)
        both: float = sum(len(of(a) & of(b)) for a, b in self.files)
        if both and limit < HASH_RANGE:
            smaller = min(self.first, self.second, key=lambda each: of(each).lines)
            both *= of(smaller).lines / max(both, sum(len(below(limit, of(file))) for file in smaller.files))
        return Shared(both, first.lines, second.lines, is_estimate=limit < HASH_RANGE)


def _new_in(files: dict[str, FileLikeness], others: dict[str, FileLikeness]) -> dict[str, FileLikeness]:
    """By the names that they define."""
    new = (file for path, file in files.items() if file.is_new and path not in others)
    return {" ".join(sorted(file.defined)): file for file in new if file.defined}


def _renamed(ours: dict[str, FileLikeness], theirs: dict[str, FileLikeness]) -> Iterator[_Pair]:
    """Two features made from one template share lines too, but each has names of its own."""
    for names in sorted(ours.keys() & theirs.keys()):
        a, b = ours[names], theirs[names]
        if len((a.code | a.rest) & (b.code | b.rest)) >= 0.9 * len(a.code | a.rest | b.code | b.rest):
            yield a, b
