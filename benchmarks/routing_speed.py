"""Times a suggestion, reasons included, with 5,000 changes of history and with ten times as many."""

import argparse
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from statistics import quantiles

import django

from benchmarks.routing import histories
from reviewers.routing.changes import Past
from reviewers.routing.history import History
from reviewers.routing.learning import Weights
from reviewers.routing.ranker import Ranker

SIZES = (5_000, 50_000)
TIMED = 500
MEMBERS = 80


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewhub.settings")
    django.setup()
    for name, pasts in histories(options.folder).items():
        small, large = (slowest_of_twenty(pasts, size) for size in SIZES)
        print(f"{name:14} p95 {small * 1000:5.1f} ms, then {large * 1000:5.1f} ms: ×{large / small:.1f}")


def slowest_of_twenty(pasts: Sequence[Past], size: int) -> float:
    from reviewers.advice import Advisor
    from reviewers.availability import Availability
    from reviewers.models import Role

    earlier = sorted(islice(_backwards(pasts[:-TIMED]), size), key=lambda past: past.change.at)
    ranker = Ranker(History.of(earlier), Weights())
    regulars = Counter(person for past in earlier for person in past.reviewers).most_common(MEMBERS)
    members = {
        person: Availability(Role.COMMITTER if person % 2 else Role.REVIEWER) for person, _ in regulars
    }
    advisor = Advisor(members, barred=(), has_roster=True)
    seconds = []
    for past in pasts[-TIMED:]:
        start = time.perf_counter()
        ranking = ranker.rank(past.change, now=past.change.at, load={})
        advisor.advise(ranking, (), authors={past.change.author or -1})
        seconds.append(time.perf_counter() - start)
    return quantiles(seconds, n=20)[-1]


def _backwards(pasts: Sequence[Past]) -> Iterator[Past]:
    """Newest first, and then again and again under other ids, which makes every index as dense as can be."""
    for round_ in count():
        for past in reversed(pasts):
            yield replace(past, change=replace(past.change, id=f"{round_} {past.change.id}"))


if __name__ == "__main__":
    main()
