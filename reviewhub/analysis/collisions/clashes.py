"""Decides from two footprints whether they merge, by git's own rules, and says where only git can tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from reviewhub.analysis.collisions.keys import folders_filled, places_taken
from reviewhub.analysis.collisions.values import Edit, Footprint, Touch


class Cause(Enum):
    LINES = auto()
    BINARY = auto()
    BOTH_ADD = auto()
    BOTH_RENAME = auto()
    FIRST_DELETES = auto()
    SECOND_DELETES = auto()
    UNSURE = auto()


@dataclass(frozen=True)
class Clash:
    path: str
    cause: Cause
    spans: tuple[tuple[int, int], ...] = ()  # Slices of the base's lines.


def are_comparable(first: Footprint, second: Footprint) -> bool:
    """False if the base changed a file of both between their readings, so that one is outdated."""
    olds = {touch.path: touch.old for touch in first.touches}
    return all(olds.get(touch.path, touch.old) == touch.old for touch in second.touches)


def clashes_between(first: Footprint, second: Footprint) -> list[Clash]:
    theirs = {touch.path: touch for touch in second.touches}
    in_files = (_clash(touch, theirs[touch.path]) for touch in first.touches if touch.path in theirs)
    in_places = (Clash(path, Cause.UNSURE) for path in _contested_places(first, second))
    return sorted([*filter(None, in_files), *in_places], key=lambda clash: clash.path)


def needs_trial(first: Footprint, second: Footprint, clashes: Sequence[Clash]) -> bool:
    """With commits in common, what looks like a clash may be one building on the other's edit."""
    is_unsure = any(clash.cause is Cause.UNSURE for clash in clashes)
    return is_unsure or (bool(clashes) and first.shares_commits_with(second))


def _clash(first: Touch, second: Touch) -> Clash | None:
    if first.renamed_to and second.renamed_to and first.renamed_to != second.renamed_to:
        return Clash(first.path, Cause.BOTH_RENAME)
    if first.new == second.new:
        return None
    if first.new is None or second.new is None:
        return Clash(first.path, Cause.SECOND_DELETES if first.new else Cause.FIRST_DELETES)
    if first.old is None:
        return Clash(
            first.path, Cause.UNSURE if first.new.is_empty or second.new.is_empty else Cause.BOTH_ADD
        )
    if not all(entry.is_regular_file for entry in (first.old, first.new, second.new)):
        return Clash(first.path, Cause.UNSURE)
    if len({first.old.object_id, first.new.object_id, second.new.object_id}) < 3:
        return None  # One only renames it or changes its mode.
    if first.is_binary or second.is_binary:
        return Clash(first.path, Cause.BINARY)
    if first.edits is None or second.edits is None:
        return Clash(first.path, Cause.UNSURE)
    spans = tuple(_contested_spans(first.edits, second.edits))
    return Clash(first.path, Cause.LINES, spans) if spans else None


def _contested_spans(first: Sequence[Edit], second: Sequence[Edit]) -> Iterator[tuple[int, int]]:
    """Edits conflict unless they are the same, or an untouched line lies between them.

    Such a line parts the edits of one side, so any two that touch here are from both.
    """
    runs: list[list[Edit]] = []
    end = -1
    for edit in sorted({*first, *second}):
        if edit.start > end:
            runs.append([])
        runs[-1].append(edit)
        end = max(end, edit.end)
    return ((run[0].start, max(edit.end for edit in run)) for run in runs if len(run) > 1)


def _contested_places(first: Footprint, second: Footprint) -> set[str]:
    """Where different files arrive at one path, or one arrives in a folder that the other ends."""
    origins = {touch.arrival: touch.path for touch in first.touches if touch.arrival}
    crowded = {
        touch.arrival for touch in second.touches if origins.get(touch.arrival, touch.path) != touch.path
    }
    blocked = (places_taken(first) & folders_filled(second)) | (places_taken(second) & folders_filled(first))
    return crowded | blocked
