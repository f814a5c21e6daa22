"""A tool's text, which nobody has vouched for."""

import re
from collections.abc import Sequence

from reviewhub.analysis.secrets import mask
from reviewhub.analysis.wording import shorten
from reviewhub.git.text import REPLACEMENT, storable

# More is kept than is shown, so that no secret is cut in two before it is masked.
LONGEST_KEPT = 1_500
LONGEST_SHOWN = 1_000
LONGEST_NAME = 60

_MOST_PLACEHOLDERS = 50
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,3})\}")
_LINK_TO_LOCATION = re.compile(r"(?<![\w\])])\[([^\[\]]+)\]\(\d+\)")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?]) (?=[A-Z])")


def kept(text: str) -> str:
    return storable(text[:LONGEST_KEPT])


def filled(template: str, arguments: Sequence[str]) -> str:
    """A message with its arguments in place."""

    def fill(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0][0]
        return kept(arguments[int(found[1])]) if int(found[1]) < len(arguments) else found[0]

    text = kept(template)
    # A lone brace shows a tool that does not double them, and whose `}}` is code.
    if arguments or not {"{", "}"} & set(_PLACEHOLDER.sub("", text)):
        text = _PLACEHOLDER.sub(fill, text, _MOST_PLACEHOLDERS)
    return _LINK_TO_LOCATION.sub(r"\1", kept(text))


def one_line(text: str, length: int = LONGEST_SHOWN) -> str:
    """With nothing that could steer a terminal, or turn the text round it backwards."""
    line = shorten(" ".join(text.split()), length)
    return line if line.isprintable() else "".join(c if c.isprintable() else REPLACEMENT for c in line)


def as_name(text: str) -> str:
    return one_line(mask(kept(text)).replace("`", " "), LONGEST_NAME)


def first_sentence(line: str) -> str:
    return _SENTENCE_END.split(line, 1)[0].removesuffix(".")
