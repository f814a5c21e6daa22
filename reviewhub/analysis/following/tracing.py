"""Finds where a line went: git's diff knows the lines that stayed, and their words give away the rest."""

import keyword
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from reviewhub.analysis.following.renames import Renames
from reviewhub.analysis.following.versions import Versions
from reviewhub.analysis.report import Trail
from reviewhub.analysis.source import Source

_WORD = re.compile(r"\w+")
_EVERYWHERE = frozenset({*keyword.kwlist, "self"})
_LINES_AROUND = 4
_LEAST_LIKENESS = 0.5  # The share of its words that an edited line keeps.
# The share of the words around a line that go with it. Lines such as `except Exception:` recur by chance.
_LEAST_SUPPORT_IN_PLACE, _LEAST_SUPPORT_ELSEWHERE = 0.25, 0.5
_WORDS_OF_A_TELLING_SIDE = 5
_MOST_CANDIDATES = 200  # A word in more new lines than this leads nowhere.


@dataclass(frozen=True)
class Trace:
    source: Source
    line: int
    trail: Trail


class Tracer:
    def __init__(self, files: Sequence[Versions], renames: Renames) -> None:
        self._files = files
        self._normalised = cache(lambda text: " ".join(renames.apply(text).split()))

    def trace(self, file: Versions, line: int) -> Trace:
        """A line that is lost gets the spot where it was."""
        if kept := file.kept.get(line):
            is_supported = self._support(file, line, file, kept) >= _LEAST_SUPPORT_IN_PLACE
            return Trace(file.new, kept, Trail.SAME if is_supported else Trail.LOST)
        if ranked := list(self._ranked(file, line)):
            _, best = max(ranked, key=lambda each: each[0])
            # Boilerplate that turns up in several other files may be a copy in each of them.
            homes = {each.source.path for _, each in ranked if each.trail is Trail.SAME}
            is_doubtful = len(homes) > 1 and best.source is not file.new
            return replace(best, trail=Trail.SIMILAR) if is_doubtful else best
        block = file.block_of(line)
        near = block.new.start + min(line - block.old.start, max(len(block.new) - 1, 0))
        return Trace(file.new, min(near, len(file.new.lines)), Trail.LOST)

    def _ranked(self, file: Versions, line: int) -> Iterator[tuple[tuple[float, ...], Trace]]:
        text, block = self._text(file.old, line), file.block_of(line)
        words = set(_WORD.findall(text))
        sharing = (self._new_lines.get(key, []) for key in sorted(words))
        candidates = [each for lines in sharing if len(lines) <= _MOST_CANDIDATES for each in lines]
        for other, number in dict.fromkeys([*self._new_lines.get(text, []), *candidates]):
            other_text = self._text(other.new, number)
            is_same, other_words = other_text == text, set(_WORD.findall(other_text))
            likeness = 1 if is_same else len(words & other_words) / max(len(words), len(other_words))
            if likeness < _LEAST_LIKENESS:
                continue
            is_in_place = other is file and number in block.new
            support = self._support(file, line, other, number)
            if support >= (_LEAST_SUPPORT_IN_PLACE if is_in_place else _LEAST_SUPPORT_ELSEWHERE):
                offset = abs((number - block.new.start) - (line - block.old.start))
                rank = (is_same, likeness + support, is_in_place, -offset)
                yield rank, Trace(other.new, number, Trail.SAME if is_same else Trail.SIMILAR)

    @cached_property
    def _new_lines(self) -> dict[str, list[tuple[Versions, int]]]:
        """By their whole text, and by each of their words."""
        index = defaultdict(list)
        for file in self._files:
            for number in (number for block in file.blocks for number in block.new):
                if text := self._text(file.new, number):
                    for key in {text, *_WORD.findall(text)}:
                        index[key].append((file, number))
        return index

    def _support(self, file: Versions, line: int, other: Versions, number: int) -> float:
        """At the edge of a passage that has moved, only one side comes along. It counts if it says enough."""
        above, below = _beside(file.old, line, -1), _beside(file.old, line, 1)
        after = self._words(other.new, [*_beside(other.new, number, -1), *_beside(other.new, number, 1)])
        if other is file and file.kept.get(line) == number:  # Lines put in between take nothing away.
            after |= self._words(file.old, [each for each in (*above, *below) if each in file.kept])
        sides = [self._words(file.old, above), self._words(file.old, below)]
        if not (both := sides[0] | sides[1]):
            return float(other is file)
        if any(len(side & after) >= max(_WORDS_OF_A_TELLING_SIDE, len(side) - 1) for side in sides):
            return max(len(both & after) / len(both), _LEAST_SUPPORT_ELSEWHERE)
        return len(both & after) / len(both)

    def _words(self, source: Source, lines: list[int]) -> set[str]:
        return {word for line in lines for word in _WORD.findall(self._text(source, line))} - _EVERYWHERE

    def _text(self, source: Source, line: int) -> str:
        return self._normalised(source.line(line))


def _beside(source: Source, line: int, step: int) -> list[int]:
    """The next lines up or down. Stops at two blank ones, which end a definition."""
    found, blanks = [], 0
    for number in range(line + step, line + step * (_LINES_AROUND + 1), step):
        if not 1 <= number <= len(source.lines) or blanks == 2:
            break
        blanks = 0 if source.line(number).strip() else blanks + 1
        found.append(number)
    return found
