"""The only ways in which a change's text gets into the starter file: as a name, a string or a comment."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Iterable

INDENT = "    "
_WIDTH = 100


def is_name(text: str) -> bool:
    """Python reads look-alike letters as the plain ones, so only those are safe from a clash."""
    is_plain = text.isidentifier() and unicodedata.is_normalized("NFKC", text)
    return is_plain and not keyword.iskeyword(text) and text not in {"__debug__", "__future__"}


def is_dotted_name(text: str) -> bool:
    parts = text.split(".")
    return len(parts) <= 30 and all(map(is_name, parts))


def string(text: str) -> str:
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def remark(text: str) -> str:
    """A comment of one line."""
    return "# " + "".join(each if each.isprintable() else " " for each in text).strip()


def comment(text: str) -> list[str]:
    lines = textwrap.wrap(text, _WIDTH - 10, break_long_words=False, break_on_hyphens=False)
    return [remark(line) for line in lines]


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else "" for line in lines]


def snake_case(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return "_".join(re.findall(r"[a-z0-9]+", spaced.lower())) or "it"


class Names:
    """Hands out names that clash with no other in one scope."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def fresh(self, wish: str) -> str:
        name, number = wish, 1
        while name in self._taken:
            number += 1
            name = f"{wish}_{number}"
        self._taken.add(name)
        return name
