"""Applies hunks to a file's lines, in memory."""

import io
from collections.abc import Iterator, Sequence

from reviewhub.git.patches.histories import History
from reviewhub.git.patches.hunks import Hunk

_FARTHEST_DRIFT = 5_000


class DoesNotApply(Exception):
    """Holds the path of the file that differs."""


def replay(history: History, content: bytes, *, backwards: bool) -> bytes:
    """The other side of a file, given the whole of one."""
    lines = io.BytesIO(content).readlines()
    for hunks in _steps(history, backwards=backwards):
        starts = list(_locate(hunks, lines))
        if len(starts) < len(hunks):
            raise DoesNotApply(history.path)
        lines = _splice(lines, hunks, starts)
    return b"".join(lines)


def fragments(history: History) -> tuple[bytes, bytes]:
    """Both sides of a file as far as its hunks show them. The other lines are blank."""
    lines: list[bytes] = []
    sides = []
    # Going there and back, each side learns the lines that only a later commit shows.
    for backwards in (False, True):
        for hunks in _steps(history, backwards=backwards):
            lines += [b""] * (max(hunk.old_start for hunk in hunks) - len(lines))
            lines = _splice(lines, hunks, [hunk.old_start for hunk in hunks])
        sides.append(b"".join(line or b"\n" for line in lines))
    new, old = sides
    return old, new


def _steps(history: History, *, backwards: bool) -> list[list[Hunk]]:
    steps = [edit.hunks for edit in history.edits if edit.hunks]
    return [[hunk.reversed() for hunk in hunks] for hunks in reversed(steps)] if backwards else steps


def _splice(lines: list[bytes], hunks: Sequence[Hunk], starts: Sequence[int]) -> list[bytes]:
    result, position = [], 0
    for hunk, start in zip(hunks, starts, strict=True):
        result += lines[position:start]
        position = max(position, start)
        for sign, line in hunk.rows:
            if sign == b"+":
                result.append(line)
            elif sign == b" ":
                result.append((lines[position] if position < len(lines) else b"") or line)
            position += sign != b"+"
    return result + lines[position:]


def _locate(hunks: Sequence[Hunk], lines: list[bytes]) -> Iterator[int]:
    """Where each hunk starts, up to the first that fits nowhere. Line endings may differ."""
    bare = [line.rstrip() for line in lines]
    drift = earliest = 0
    for hunk in hunks:
        wanted = [line.rstrip() for sign, line in hunk.rows if sign != b"+"]
        latest = len(bare) - len(wanted)
        fitting = (
            start
            for start in _candidates(hunk, drift, latest)
            if earliest <= start <= latest
            and bare[start : start + len(wanted[:1])] == wanted[:1]
            and bare[start : start + len(wanted)] == wanted
        )
        if (found := next(fitting, None)) is None:
            return
        yield found
        drift, earliest = found - hunk.old_start, found + len(wanted)


def _candidates(hunk: Hunk, drift: int, latest: int) -> Iterator[int]:
    """Nearest first. Context that is missing on one side ties a hunk to that end of the file."""
    has_context = hunk.count(b" ") > 0
    if has_context and hunk.rows[-1][0] != b" ":
        yield latest
    elif has_context and hunk.rows[0][0] != b" ":
        yield 0
    else:
        for distance in range(_FARTHEST_DRIFT if has_context else 1):
            yield hunk.old_start + drift + distance
            yield hunk.old_start + drift - distance
