"""Places a finding from elsewhere on the lines that a file's diff shows."""

from collections import Counter

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.report import Place
from reviewhub.analysis.wording import shorten
from reviewhub.git.diff import parse_hunks

CONTEXT_LINES = 2
EXCERPT_LINES = 9


class ShownLines:
    """The lines of the head that one patch holds, added or not."""

    def __init__(self, path: str, patch: str, base_path: str = "") -> None:
        self.path = path
        lines = [line for hunk in parse_hunks(patch) for line in hunk.lines]
        self.text = {line.new_number: line.text for line in lines if line.new_number}
        self.added = {line.new_number for line in lines if line.new_number and line.kind == "+"}
        self._identities: dict[int, tuple[tuple[str, str], int]] = {}
        seen: Counter[str] = Counter()
        for number, text in self.text.items():
            anchor = " ".join(text.split())
            seen[anchor] += 1
            self._identities[number] = (base_path or path, anchor), seen[anchor]

    def place(self, line: int, end_line: int | None = None) -> Place | None:
        """None if the diff does not show `line`. The end is cut back to what it does show."""
        if line not in self.text:
            return None
        end = line
        while end < (end_line or line) and end + 1 in self.text:
            end += 1
        near = (
            number for number in range(line - CONTEXT_LINES, end + CONTEXT_LINES + 1) if number in self.text
        )
        excerpt = tuple((number, shorten(self.text[number])) for number in near)[:EXCERPT_LINES]
        return Place(self.path, line, end, digest(*self._identities[line]), excerpt)
