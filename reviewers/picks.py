"""What is said of a person who might review a pull request."""

from dataclasses import dataclass

from django.db import models

MOST_OF_A_KIND = 5
HAS_RELEASED = "Has released it"
IS_AUTHOR = "Is the author"  # How that obstacle begins.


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
