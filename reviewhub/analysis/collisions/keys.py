"""Index keys. Two footprints can collide only if one seeks a key that the other holds."""

from collections.abc import Iterator

from reviewhub.analysis.collisions.values import Footprint, Touch
from reviewhub.analysis.paths import folders_above

ANY_MOVE = "any move"  # For one that could not be read, and is worth another try when the base moves.

_STRETCH = 10  # Lines.
_MOST_STRETCHES = 40  # A file with more counts as changed throughout.


def held_by(footprint: Footprint) -> Iterator[str]:
    yield from (f"file {path}" for path in (*footprint.paths, *footprint.watched))
    for touch in footprint.touches:
        yield from _stretches(touch) or (f"whole {path}" for path in touch.paths)
    yield from _sided(footprint, ("takes", "fills", "needs", "loses"))


def sought_by(footprint: Footprint) -> Iterator[str]:
    for touch in footprint.touches:
        if stretches := _stretches(touch):
            yield from (*stretches, f"whole {touch.path}")
        else:
            yield from (f"file {path}" for path in touch.paths)
    yield from _sided(footprint, ("fills", "takes", "loses", "needs"))


def outdated_by(move: Footprint) -> Iterator[str]:
    """What those hold that must be read again, once the base branch has moved like this."""
    yield ANY_MOVE
    yield from (f"file {path}" for path in move.paths)
    yield from _sided(move, ("fills", "takes", "loses", "needs"))


def places_taken(footprint: Footprint) -> set[str]:
    """Paths that can be no folder afterwards."""
    return {*footprint.moved_folders, *filter(None, (touch.arrival for touch in footprint.touches))}


def folders_filled(footprint: Footprint) -> set[str]:
    return {folder for touch in footprint.touches for folder in folders_above(touch.arrival)}


def _sided(footprint: Footprint, labels: tuple[str, str, str, str]) -> Iterator[str]:
    """These only meet their opposites, so a seeker swaps the labels."""
    needed = {key for need in footprint.needs for key in (*need.keys, *need.far_keys)}
    lost = {loss.key for loss in footprint.losses}
    sides = places_taken(footprint), folders_filled(footprint), needed, lost
    return (f"{label} {key}" for label, keys in zip(labels, sides, strict=True) for key in keys)


def _stretches(touch: Touch) -> list[str]:
    """Empty unless the file is only edited, and in few places."""
    if touch.renamed_to or touch.edits is None:
        return []
    spans = (range(edit.start // _STRETCH, edit.end // _STRETCH + 1) for edit in touch.edits)
    numbers = {number for span in spans for number in span}
    return [f"lines {number} {touch.path}" for number in numbers] if len(numbers) <= _MOST_STRETCHES else []
