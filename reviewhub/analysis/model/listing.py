"""A changed file as the model reads it: the diff inside its enclosing code, in pieces that fit."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from reviewhub.analysis.model.functions import Function, functions_in
from reviewhub.analysis.model.tokens import cut_to, estimate
from reviewhub.analysis.source import ChangedFile, Source

_LINES_AROUND = 8  # Of a change that is in no function.
_OVERLAP = 3  # The rows that a piece repeats from the one before.
_LEAST_ROWS = 6  # A row is cut short so that a piece has room for as many.
_GAP = "...\n"


@dataclass(frozen=True)
class Row:
    number: int  # In the head. A removed line has that of the line after it.
    kind: str
    text: str
    is_cut: bool = False

    def __str__(self) -> str:
        return f"{'' if self.kind == '-' else self.number} {self.kind}|{self.text}"

    def follows(self, above: "Row") -> bool:
        return self.number == above.number + (above.kind != "-")

    @cached_property
    def tokens(self) -> int:
        return estimate(f"{self}\n")


def show(rows: Sequence[Row]) -> str:
    later = (f"{'' if row.follows(above) else _GAP}{row}" for above, row in pairwise(rows))
    return "\n".join((str(rows[0]), *later))


class Listing:
    def __init__(self, file: ChangedFile, head: Source) -> None:
        self.file, self._head = file, head
        self._functions = [] if file.is_fragment else functions_in(head)
        self._removed: dict[int, list[str]] = defaultdict(list)  # By the line that they stood before.
        for hunk in file.hunks:
            following = next((line.new_number for line in hunk.lines if line.new_number), 1)
            for line in hunk.lines:
                if line.new_number:
                    following = line.new_number + 1
                else:
                    self._removed[following].append(line.text)
        self._changed = sorted({*file.added_lines, *self._removed})

    def names_around(self, rows: Sequence[Row] | None = None) -> set[str]:
        """Of the functions and classes that these rows change, or that the whole diff does."""
        changed = self._changed if rows is None else (row.number for row in rows if row.kind != " ")
        return {name for line in changed if (found := self._function_at(line)) for name in found.names}

    def pieces(self, room: int, mask: Callable[[str], str]) -> Iterator[list[Row]]:
        """Each takes at most `room` tokens. A function is split only if it is too large by itself."""

        def row(number: int, kind: str, text: str) -> Row:
            whole = mask(text)
            shown = cut_to(whole, room // _LEAST_ROWS)
            return Row(number, kind, shown if shown == whole else f"{shown}…", is_cut=shown != whole)

        def headings(below: Row, after: int = 0) -> list[Row]:
            """The lines that open the class and the function that a row is in."""
            function = self._function_at(below.number)
            lines = sorted(set(function.headings))[-2:] if function else []
            return [row(at, self._kind(at), self._head.line(at)) for at in lines if after < at < below.number]

        piece: list[Row] = []
        for span in self._spans():
            rows = [row(*each) for each in self._lines(span)]
            joined = [*piece, *headings(rows[0], after=piece[-1].number if piece else 0), *rows]
            if _size(joined) > room:
                *full, joined = _split(rows, room, headings)
                yield from filter(_has_change, (piece, *full))
            piece = joined
        if _has_change(piece):
            yield piece

    def _function_at(self, line: int) -> Function | None:
        index = bisect_right(self._functions, line, key=lambda function: function.lines.start)
        return self._functions[index - 1] if index and line in self._functions[index - 1].lines else None

    def _spans(self) -> list[range]:
        """The lines to show, cut between functions."""
        wanted = {line for span in self.file.head_spans for line in span} | set(self._changed)
        if not self.file.is_fragment:
            for around in {self._surroundings(line) for line in self._changed}:
                wanted.update(line for line in around if 0 < line <= len(self._head.lines))
        starts = {found.lines.start for line in self._changed if (found := self._function_at(line))}
        spans: list[range] = []
        for line in sorted(wanted):
            is_joined = spans and spans[-1].stop == line and line not in starts
            spans.append(range(spans.pop().start if is_joined else line, line + 1))
        return spans

    def _surroundings(self, line: int) -> range:
        # What was removed from the end of a function stands before the line that follows it.
        function = self._function_at(line) or (line in self._removed and self._function_at(line - 1))
        return function.lines if function else range(line - _LINES_AROUND, line + _LINES_AROUND + 1)

    def _lines(self, span: range) -> Iterator[tuple[int, str, str]]:
        for number in span:
            yield from ((number, "-", text) for text in self._removed.get(number, ()))
            if number <= len(self._head.lines):
                yield number, self._kind(number), self._head.line(number)

    def _kind(self, number: int) -> str:
        return "+" if number in self.file.added_lines else " "


def _split(rows: list[Row], room: int, headings: Callable[[Row], list[Row]]) -> Iterator[list[Row]]:
    start = end = 0
    while end < len(rows):
        above = headings(rows[start])
        spare, end = room - _size([*above, rows[start]]), start + 1
        while end < len(rows) and (spare := spare - rows[end].tokens) >= 0:
            end += 1
        yield above + rows[start:end]
        start = end - min(_OVERLAP, (end - start) // 4)


def _has_change(rows: Iterable[Row]) -> bool:
    return any(row.kind != " " for row in rows)


def _size(rows: Sequence[Row]) -> int:
    gaps = sum(not row.follows(above) for above, row in pairwise(rows))
    return sum(row.tokens for row in rows) + gaps * estimate(_GAP)
