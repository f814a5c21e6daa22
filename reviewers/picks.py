"""What is said of a person who might review a pull request."""

from dataclasses import dataclass

from django.db import models

MOST_OF_A_KIND = 5
HAS_RELEASED = "Has released it"
IS_AUTHOR = "Is the author"  # How that obstacle begins.

_TO_THEM = {
    "Code": "You are a code",
    "Lists": "You list",
    "Owns": "You own",
    "Reviewed": "You reviewed",
    "Wrote": "You wrote",
}


class Standing(models.TextChoices):
    SUGGESTED = "suggested"
    RESERVE = "reserve"  # Backed by evidence, but too far down the list to show.
    FALLBACK = "fallback"
    OFF_ROSTER = "off_roster"
    PASSED_OVER = "passed_over"


@dataclass(frozen=True)
class Pick:
    person: int
    standing: Standing
    reasons: tuple[str, ...]
    fit: float = 0
    obstacle: str = ""
    areas: tuple[int, ...] = ()


def said_to_them(reason: str) -> str:
    """As in "Reviewed 2 earlier changes", which becomes "You reviewed 2 earlier changes"."""
    first, _, rest = reason.partition(" ")
    return f"{_TO_THEM[first]} {rest}" if first in _TO_THEM else reason
