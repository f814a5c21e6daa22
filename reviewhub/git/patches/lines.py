"""The lines of a patch file, without what an editor or a terminal added."""

import codecs
import io
import re

from reviewhub.errors import BadInput
from reviewhub.git.text import decode_saved

_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")


class BadPatch(BadInput):
    pass


class Lines:
    """A place in a patch. It stays bytes, since each file in it has an encoding of its own."""

    def __init__(self, saved: bytes) -> None:
        self._rows = io.BytesIO(_as_written(saved)).readlines()  # Only "\n" ends a line for git.
        self.position = 0

    def __bool__(self) -> bool:
        return self.position < len(self._rows)

    def raw(self, ahead: int = 0) -> bytes:
        """With its ending. Empty past the last line."""
        index = self.position + ahead
        return self._rows[index] if index < len(self._rows) else b""

    def peek(self, ahead: int = 0) -> bytes:
        return self.raw(ahead).rstrip(b"\r\n")

    def take(self) -> bytes:
        line = self.peek()
        self.position += 1
        return line

    def skip_blanks(self) -> None:
        while self.raw().isspace():
            self.position += 1

    @property
    def is_cut(self) -> bool:
        """Whether the patch stops within the current line."""
        return bool(self) and not self.raw().endswith(b"\n")

    def refusal(self, trouble: str, advice: str = "Make it again with `git diff`.") -> BadPatch:
        return BadPatch(f"Line {min(self.position + 1, len(self._rows))} of the patch: {trouble}. {advice}")

    def cut_short(self) -> BadPatch:
        advice = "Save it again, or add the newline if nothing else is missing."
        return self.refusal("it looks truncated, since its last line has no newline", advice)


def _as_written(saved: bytes) -> bytes:
    if saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        saved = decode_saved(saved, errors="replace").encode()
    saved = saved.removeprefix(codecs.BOM_UTF8)
    if b"\n" not in saved:
        saved = saved.replace(b"\r", b"\n")
    # No line of a plain diff starts with an escape, though the files in it may hold some.
    if saved.startswith(b"\x1b[") or b"\n\x1b[" in saved:
        saved = _COLOUR.sub(b"", saved)
    return saved
