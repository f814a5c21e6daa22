"""Files as the rules see them."""

import io
import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.git.diff import FileDiff, Hunk, Line, parse_hunks

_GENERATED_BANNER = re.compile(
    r"^\W+(?:@generated|(?:this (?:file|code) (?:is|was) |code )?(?:auto-?|automatically )?generated "
    r"(?:by|from|file|code)\b|auto-?generated\b|.*\bgenerated\b.*\bdo not (?:edit|modify))",
    re.IGNORECASE | re.MULTILINE,
)
_HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_BANNER_CHARACTERS = 500
_OPENING_CHARACTERS = 1_500
_BORROWED_BANNER = re.compile(r"^#.*\b(?:adapted|borrowed|copied|ported|taken) from\b", re.I | re.MULTILINE)
_RUNS_AS_A_PROGRAM = re.compile(r"""^if __name__ == ["']__main__""", re.MULTILINE)
_LFS_POINTER = "version https://git-lfs."


@dataclass(frozen=True)
class Source:
    """One version of a text file."""

    path: str
    blob_id: str
    text: str

    @classmethod
    def decode(cls, path: str, blob_id: str, content: bytes) -> Self:
        if paths.language_of(path) is Language.PYTHON:
            # Python source may declare its own encoding.
            with suppress(SyntaxError, LookupError, UnicodeError):
                encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
                return cls(path, blob_id, content.decode(encoding).encode(errors="replace").decode())
        return cls(path, blob_id, content.decode("utf-8-sig", errors="replace"))

    @cached_property
    def language(self) -> Language:
        return paths.language_of(self.path)

    @cached_property
    def lines(self) -> list[str]:
        """Split as git splits them, without their endings."""
        return [line.removesuffix("\r") for line in self.text.removesuffix("\n").split("\n")]

    def line(self, number: int) -> str:
        """Parsers can point just past the end, which counts as the last line."""
        return self.lines[min(number, len(self.lines)) - 1]

    @property
    def says_borrowed(self) -> bool:
        """It follows another project's file, and so that project's habits."""
        return bool(_BORROWED_BANNER.search(self.text[:_OPENING_CHARACTERS]))

    @property
    def is_a_program(self) -> bool:
        return bool(_RUNS_AS_A_PROGRAM.search(self.text))

    @property
    def says_generated(self) -> bool:
        opening = self.text[:_BANNER_CHARACTERS]
        return opening.startswith(_LFS_POINTER) or bool(_GENERATED_BANNER.search(opening))


@dataclass(frozen=True)
class ChangedFile:
    """A file before and after the change. A side is None where it is not a regular file."""

    diff: FileDiff
    base: Source | None
    head: Source | None
    is_fragment: bool = False  # Only its hunks are known.

    @property
    def path(self) -> str:
        return self.diff.path

    @cached_property
    def language(self) -> Language:
        return paths.language_of(self.path)

    @cached_property
    def hunks(self) -> list[Hunk]:
        return parse_hunks(self.diff.patch)

    @cached_property
    def added_lines(self) -> dict[int, str]:
        """By their number in the head."""
        return {line.new_number: line.text for line in self._lines("+") if line.new_number}

    @cached_property
    def removed_lines(self) -> list[str]:
        return [line.text for line in self._lines("-")]

    @cached_property
    def head_spans(self) -> list[range]:
        """The lines of the head that each hunk shows."""
        return self._spans(group=3)

    @cached_property
    def base_spans(self) -> list[range]:
        return self._spans(group=1)

    @cached_property
    def is_authored(self) -> bool:
        """Neither generated nor vendored. Adding a banner does not take an existing file out of review."""
        versions = [source for source in (self.base, self.head) if source]
        has_banner = bool(versions) and all(source.says_generated for source in versions)
        return not has_banner and not paths.is_vendored_or_generated(self.path)

    def _spans(self, group: int) -> list[range]:
        sides = ((int(at[group]), int(at[group + 1] or 1)) for at in _HUNK_HEADER.finditer(self.diff.patch))
        return [range(start, start + length) for start, length in sides if length]

    def _lines(self, kind: str) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk.lines if line.kind == kind]
