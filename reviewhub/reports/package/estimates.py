"""Rules of thumb for how long a fix or a read takes. None is measured."""

import math
import re

from reviewhub.analysis.report import Finding, Severity

MISSING_TESTS = "tests/missing"
WORDS_A_MINUTE = 200

_MINUTES = {Severity.P0: 30, Severity.P1: 20, Severity.P2: 15, Severity.P3: 5}
_MINUTES_BY_RULE = {
    "docs/missing-usage": 45,
    "pr/size": 60,
    "style/final-newline": 1,
    "style/import-order": 1,
}
_MINUTES_A_FURTHER_PLACE = 5
_MINUTES_A_TEST = 10
_FEWEST_TESTS, _MOST_TESTS = 3, 48
_ADDRESS = re.compile(r"\]\([^)]*\)")


def minutes_to_fix(finding: Finding, untested_symbols: int) -> int:
    if finding.rule == MISSING_TESTS:
        return _MINUTES_A_TEST * min(max(untested_symbols, _FEWEST_TESTS), _MOST_TESTS)
    first = _MINUTES_BY_RULE.get(finding.rule, _MINUTES[finding.severity])
    return first + min(first, _MINUTES_A_FURTHER_PLACE * len(finding.places[1:]))


def duration(minutes: int) -> str:
    """From an hour and a half, to the nearest half hour."""
    return f"{minutes} min" if minutes < 90 else f"{(minutes + 15) // 30 / 2:,g} h"


def reading_time(text: str) -> str:
    read = sum(any(map(str.isalnum, word)) for word in _ADDRESS.sub("", text).split())
    return duration(max(1, math.ceil(read / WORDS_A_MINUTE)))
