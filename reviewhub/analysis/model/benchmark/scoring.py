"""Runs the trials and adds them up."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from reviewhub.analysis.model.asking import FAILURES_IN_A_ROW
from reviewhub.analysis.model.benchmark.trials import Trial
from reviewhub.analysis.model.review import Advice
from reviewhub.analysis.model.sifting import Fate


class Grade(StrEnum):
    FOUND = "found"
    MISSED = "missed"
    QUIET = "quiet"
    FALSE_ALARM = "false alarm"
    FAILED = "failed"  # The review was not complete, so it says nothing either way.
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Result:
    trial: Trial
    advice: Advice | None = None
    seconds: float = 0

    @property
    def grade(self) -> Grade:
        if not self.advice:
            return Grade.NOT_RUN
        if not (self.advice.is_complete and self.advice.parts):
            return Grade.FAILED
        if not self.trial.defect:
            return Grade.FALSE_ALARM if self.advice.findings else Grade.QUIET
        return Grade.FOUND if any(self.hits) else Grade.MISSED

    @property
    def hits(self) -> list[bool]:
        """For each place of a kept finding, whether it is the defect's."""
        places = (place for each in (self.advice.findings if self.advice else ()) for place in each.places)
        return [self.trial.is_at_defect(place.path, place.line, place.end_line) for place in places]


def run(trials: Sequence[Trial], ask: Callable[[Trial], Advice]) -> Iterator[Result]:
    failures = 0
    for trial in trials:
        if failures >= FAILURES_IN_A_ROW:
            yield Result(trial)
            continue
        started = time.monotonic()
        advice = ask(trial)
        failures = failures + 1 if advice.troubles else 0
        yield Result(trial, advice, time.monotonic() - started)


@dataclass(frozen=True)
class Figures:
    score: float | None  # The share of defects found, less the share of clean changes with a false alarm.
    defects: int
    found: int
    clean: int
    false_alarms: int
    other_findings: int  # In a change with a defect, but elsewhere.
    failed: int
    not_run: int
    proposed: dict[Fate, int]
    proposed_at_defects: dict[Fate, int]
    tokens: int
    seconds: float

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        grades = Counter(result.grade for result in results)
        found, alarms = grades[Grade.FOUND], grades[Grade.FALSE_ALARM]
        defects, clean = found + grades[Grade.MISSED], alarms + grades[Grade.QUIET]
        outcomes = [
            (each.trial, outcome) for each in results if each.advice for outcome in each.advice.outcomes
        ]
        fates = Counter(outcome.fate for _, outcome in outcomes)
        apt = Counter(
            each.fate for trial, each in outcomes if trial.is_at_defect(each.path, each.line, each.line)
        )
        return cls(
            score=round(found / defects - alarms / clean, 3) if defects and clean else None,
            defects=defects,
            found=found,
            clean=clean,
            false_alarms=alarms,
            other_findings=sum(
                each.hits.count(False) for each in results if each.grade in (Grade.FOUND, Grade.MISSED)
            ),
            failed=grades[Grade.FAILED],
            not_run=grades[Grade.NOT_RUN],
            proposed={fate: fates[fate] for fate in Fate},
            proposed_at_defects={fate: apt[fate] for fate in Fate},
            tokens=sum(result.advice.tokens for result in results if result.advice),
            seconds=round(sum(result.seconds for result in results), 1),
        )
