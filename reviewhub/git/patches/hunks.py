"""Reads hunks strictly: one that is cut or too long would hide lines from the review."""

import re
from dataclasses import dataclass
from typing import Self

from reviewhub.git.patches.lines import BadPatch, Lines

HEADER = re.compile(rb"@@ -(\d{1,18})(?:,(\d{1,18}))? \+(\d{1,18})(?:,(\d{1,18}))? @@")

_WORD_MARKS = re.compile(rb"\[-.{1,200}?-\]|\{\+.{1,200}?\+\}|^~$")
_BEFORE_SIGNATURE = b"--"
_OPPOSITES = {b"+": b"-", b"-": b"+", b" ": b" "}


@dataclass(frozen=True)
class Hunk:
    old_start: int  # How many lines come before it.
    new_start: int
    rows: list[tuple[bytes, bytes]]  # A sign, and a line with its ending.

    def count(self, sign: bytes) -> int:
        return sum(each == sign for each, _ in self.rows)

    def reversed(self) -> Self:
        rows = [(_OPPOSITES[sign], line) for sign, line in self.rows]
        return type(self)(self.new_start, self.old_start, rows)


def at_file_names(lines: Lines) -> bool:
    return lines.raw().startswith(b"--- ") and lines.raw(1).startswith(b"+++ ")


def read_hunks(lines: Lines) -> list[Hunk]:
    """The hunks of one file, of which there must be one at least."""
    hunks = []
    while lines.raw().startswith(b"@@"):
        hunks.append(_read_hunk(lines))
        _check_end(lines)
    if not hunks:
        raise without_hunk(lines)
    return hunks


def without_hunk(lines: Lines) -> BadPatch:
    return lines.refusal("it looks truncated, since a file header has no hunk")


def _read_hunk(lines: Lines) -> Hunk:
    if not (header := HEADER.match(lines.raw())):
        raise lines.cut_short() if lines.is_cut else lines.refusal("this hunk header is damaged")
    # Where a header has Windows' line ending, saving the patch added one to every line.
    ending = b"\r\n" if lines.raw().endswith(b"\r\n") else b"\n"
    old_line, old_length, new_line, new_length = (int(number or 1) for number in header.groups())
    lines.take()
    first = lines.position
    rows = _read_rows(lines, old_length, new_length, ending)
    if all(sign == b" " for sign, _ in rows):
        raise _misshapen(lines, first, "this hunk changes nothing, as in a word diff")
    # An empty side names the line before it.
    return Hunk(max(old_line - bool(old_length), 0), max(new_line - bool(new_length), 0), rows)


def _read_rows(lines: Lines, old_left: int, new_left: int, ending: bytes) -> list[tuple[bytes, bytes]]:
    first, rows = lines.position, []
    while old_left or new_left:
        raw = lines.raw()
        raw = b" " + raw if raw in (b"\n", b"\r\n") else raw  # Editors strip a blank line's space.
        sign = raw[:1]
        if sign not in _OPPOSITES:
            raise _misshapen(lines, first, "it looks truncated, since a hunk is shorter than its header says")
        if not raw.endswith(b"\n"):
            raise lines.cut_short()
        old_left -= sign != b"+"
        new_left -= sign != b"-"
        if old_left < 0 or new_left < 0:
            raise _misshapen(lines, first, "a hunk has other lines than its header counts")
        lines.position += 1
        line = raw[1:].removesuffix(ending if raw.endswith(ending) else b"\n")
        if lines.raw().startswith(b"\\"):  # "No newline at end of file", in any language.
            lines.position += 1
        else:
            line += b"\n"
        rows.append((sign, line))
    return rows


def _check_end(lines: Lines) -> None:
    """Text may follow a hunk, but not text that reads as more of it."""
    end = lines.position
    lines.skip_blanks()
    line = lines.peek()
    if at_file_names(lines) or line.rstrip() == _BEFORE_SIGNATURE:
        return
    if line.startswith(b"--- ") and (lines.is_cut or not lines.raw(1)):
        raise without_hunk(lines)
    is_prose = lines.position > end and line.startswith((b" ", b"- ", b"---"))
    if line[:1] in _OPPOSITES and not is_prose:
        raise lines.refusal("a hunk is longer than its header says")


def _misshapen(lines: Lines, first: int, trouble: str) -> BadPatch:
    ahead = first - lines.position
    while lines.raw(ahead) and not lines.raw(ahead).startswith((b"@@", b"diff ")):
        line = lines.peek(ahead)
        if not line.startswith((b"+", b"-")) and _WORD_MARKS.search(line[:10_000]):
            advice = "Make it again without --word-diff."
            return lines.refusal("this is a word diff, not a unified diff", advice)
        ahead += 1
    return lines.refusal(trouble)
