"""One file at two heads."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Self

from reviewhub.analysis.source import Source
from reviewhub.git.diff import parse_hunks


@dataclass(frozen=True)
class Block:
    """Some lines of the old file, and those that took their place. Either may be empty."""

    old: range
    new: range


@dataclass(frozen=True, eq=False)
class Versions:
    """A side that does not exist is an empty file."""

    old: Source
    new: Source
    blocks: list[Block]
    kept: dict[int, int] = field(default_factory=dict)  # The new number of each line in no block.

    @classmethod
    def from_patch(cls, old: Source, new: Source, patch: str) -> Self:
        blocks = []
        for hunk in parse_hunks(patch):
            next_old = next((line.old_number for line in hunk.lines if line.old_number), 1)
            next_new = next((line.new_number for line in hunk.lines if line.new_number), 1)
            for is_context, run in groupby(hunk.lines, lambda line: line.kind == " "):
                kinds = [line.kind for line in run]
                block = Block(
                    range(next_old, next_old + len(kinds) - kinds.count("+")),
                    range(next_new, next_new + len(kinds) - kinds.count("-")),
                )
                next_old, next_new = block.old.stop, block.new.stop
                if not is_context:
                    blocks.append(block)
        old_kept = _numbers_outside(old, [block.old for block in blocks])
        new_kept = _numbers_outside(new, [block.new for block in blocks])
        return cls(old, new, blocks, dict(zip(old_kept, new_kept, strict=False)))

    @classmethod
    def unaligned(cls, old: Source, new: Source) -> Self:
        """Where there is no diff, any line may have become any other."""
        return cls(old, new, [Block(_numbers(old), _numbers(new))])

    def block_of(self, old_line: int) -> Block:
        past_the_end = Block(range(old_line, old_line), range(old_line, old_line))
        return next((block for block in self.blocks if old_line in block.old), past_the_end)


def _numbers(source: Source) -> range:
    return range(1, len(source.lines) + 1)


def _numbers_outside(source: Source, spans: list[range]) -> list[int]:
    return sorted(set(_numbers(source)).difference(*spans))
