from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILURE = "failure"


@dataclass(frozen=True)
class Result:
    """Whatever is not in order comes with its remedy."""

    subject: str
    verdict: Verdict
    found: str
    remedy: str = ""

    @classmethod
    def ok(cls, subject: str, found: str) -> Self:
        return cls(subject, Verdict.OK, found)

    @classmethod
    def warning(cls, subject: str, found: str, remedy: str) -> Self:
        return cls(subject, Verdict.WARNING, found, remedy)

    @classmethod
    def failure(cls, subject: str, found: str, remedy: str) -> Self:
        return cls(subject, Verdict.FAILURE, found, remedy)

    @property
    def has_failed(self) -> bool:
        return self.verdict is Verdict.FAILURE
