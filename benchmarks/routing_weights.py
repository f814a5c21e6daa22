"""Fits the ranker's first weights to a folder of histories, and scores each with weights from the others."""

import argparse
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.routing import histories, outcomes, report, score
from reviewers.routing.changes import Past
from reviewers.routing.learning import Lesson, Weights
from reviewers.routing.scoring import warm_up
from reviewers.routing.signals import SIGNALS

Lessons = list[tuple[Lesson, Sequence[int]]]

PULL_TO_ZERO = 10  # Signals overlap, and would otherwise take large weights that cancel.
LESSONS_FROM_EACH = 4_000  # So that a long history has no more say than a short one.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    sets = histories(options.folder)
    lessons = {name: lessons_of(pasts) for name, pasts in sets.items()}
    usual, from_git = (
        fit(lessons.values()),
        fit(lessons_of(pasts, tells_reviews=False) for pasts in sets.values()),
    )
    print("first   git")
    for signal in SIGNALS:
        print(f"{usual[signal.name]:5.1f} {from_git[signal.name]:5.1f}  {signal.name}")
    if options.held_out:
        others = {name: fit(lessons[other] for other in sets if other != name) for name in sets}
        report({name: score(pasts, Weights(others[name])) for name, pasts in sets.items()})


def lessons_of(pasts: Sequence[Past], *, tells_reviews: bool = True) -> Lessons:
    used = [tells_reviews or signal.git_weight != 0 for signal in SIGNALS]
    return [
        (replace(ranking.lesson, signals=ranking.lesson.signals * used), reviewers)
        for ranking, reviewers in outcomes(pasts, Weights(), tells_reviews=tells_reviews)
    ][warm_up(len(pasts)) :]


def fit(sets: Iterable[Lessons]) -> dict[str, float]:
    chance = random.Random(0)
    lessons = [lesson for each in sets for lesson in chance.choices(each, k=LESSONS_FROM_EACH)]
    chance.shuffle(lessons)
    weights = Weights({signal.name: 0 for signal in SIGNALS}, firmness=PULL_TO_ZERO, memory=float("inf"))
    for lesson, reviewers in lessons:
        weights.learn(lesson, reviewers)
    return weights.by_name()


if __name__ == "__main__":
    main()
