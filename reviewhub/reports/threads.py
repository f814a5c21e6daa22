"""People's review threads, as a report shows them."""

from dataclasses import dataclass
from enum import StrEnum


class ThreadState(StrEnum):
    UNANSWERED = "unanswered"
    ANSWERED = "answered"  # The pull request's author has the last word.
    RESOLVED = "resolved"


@dataclass(frozen=True, kw_only=True)
class Thread:
    path: str
    line: int | None  # None where the code is gone, or it is about the whole file.
    opened_by: str
    text: str  # Of the first comment.
    comments: int
    people: tuple[str, ...]  # Everyone who wrote in it, bots left out.
    state: ThreadState
    url: str = ""
