"""Checks that quoted code is where the model says."""

import re
from collections.abc import Mapping

from reviewhub.analysis.model.prompts import ZERO_WIDTH_SPACE

_ROW_PREFIX = re.compile(r"^ *\d* *[+ ]\|", re.MULTILINE)
_IGNORED = re.compile(rf"[\s…{ZERO_WIDTH_SPACE}]")
_LEAST_CHARACTERS = 8
_CHARACTERS_OF_A_FRAGMENT = 20  # Of a quote that is less than half of its lines.
_MOST_LINES = 12


def squeezed(code: str) -> str:
    return _IGNORED.sub("", code)


def locate(quote: str, line: int, lines: Mapping[int, str]) -> range | None:
    """The fewest consecutive `lines` that hold the quote, `line` among them. None for a trivial quote too."""
    spans = (
        range(first, first + length)
        for length in range(1, _MOST_LINES + 1)
        for first in range(line, line - length, -1)
    )
    readings = {squeezed(quote), squeezed(_ROW_PREFIX.sub("", quote))}
    for span in spans:
        if all(number in lines for number in span):
            code = [squeezed(lines[number]) for number in span]
            if any(_fills(reading, code) for reading in readings):
                return span
    return None


def _fills(quote: str, code: list[str]) -> bool:
    """It reaches from the first of these lines to the last, and says something."""
    whole = "".join(code)
    is_needed = quote not in "".join(code[1:]) and quote not in "".join(code[:-1])
    least = max(_LEAST_CHARACTERS, min(len(whole) / 2, _CHARACTERS_OF_A_FRAGMENT))
    return quote in whole and is_needed and len(quote) >= least and any(map(str.isalpha, quote))
