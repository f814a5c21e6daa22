"""Plants copies of real pull requests among all of a clone's, and counts those that the job finds."""

import argparse
import os
import random
from pathlib import Path

import django
from django.core.management import call_command

from benchmarks.duplicates import changes_of
from benchmarks.resubmitting import TITLE, resubmit
from benchmarks.stand_in import support
from reviewhub.analysis.change import Change
from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.git.repo import Repo
from reviewhub.git.scratch import scratch_for
from reviewhub.limits import Limits

PLANTED = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # They have a data folder of their own.
    django.setup()
    call_command("migrate", verbosity=0)

    repo, backlog = Repo(options.clone), Backlog()
    changes = {number: change for number, change in changes_of(repo) if change.files}
    for number, change in changes.items():
        backlog.submit(number, change, change.commits()[-1].subject)
    for seed in options.seeds:
        chance = random.Random(seed)
        missed, on_real_bases = [], 0
        chosen = chance.sample(sorted(changes), min(PLANTED, len(changes)))
        for number in chosen:
            with scratch_for(repo, changes[number].base, changes[number].head) as scratch:
                copy, is_real = resubmit(Repo(scratch.path), changes[number], chance)
                if number not in backlog.duplicates_of(max(changes) + 1, copy):
                    missed.append(number)
            on_real_bases += is_real
        print(f"Seed {seed}: found {len(chosen) - len(missed)} of {len(chosen)}. Missed: {sorted(missed)}")
        print(f"  {on_real_bases} applied to an older commit, and the others had a twin of their own base.")


class Backlog:
    """Every pull request is open in it. Django must be set up first."""

    def __init__(self) -> None:
        self._stored = support("stored").StoredRepository()

    def submit(self, number: int, change: Change, title: str) -> None:
        from reviewhub.pipeline.duplicates import find_duplicates
        from reviewhub.pulls.likenesses import store_likeness

        pull = self._stored.open(number, title=title, ci=None)
        store_likeness(pull, pull.revision, likeness_of(change, Limits()))
        find_duplicates(pull.pk)

    def duplicates_of(self, number: int, change: Change) -> list[int]:
        """Of one that is then withdrawn."""
        from reviewhub.pulls.models import Relation

        self.submit(number, change, TITLE)
        pull = self._stored.pull(number)
        found = list(Relation.objects.filter(second=pull).values_list("first__number", flat=True))
        pull.delete()
        return found


if __name__ == "__main__":
    main()
