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
        _plant(repo, changes, backlog, seed)


def _plant(repo: Repo, changes: dict[int, Change], backlog: "Backlog", seed: int) -> None:
    chance = random.Random(seed)
    is_found, passed_over, on_other_files = {}, 0, 0
    for number in chance.sample(sorted(changes), len(changes)):
        change = changes[number]
        with scratch_for(repo, change.base, change.head) as scratch:
            if copy := resubmit(Repo(scratch.path), change, chance):
                is_found[number] = number in backlog.duplicates_of(max(changes) + 1, copy)
                on_other_files += {file.old for file in copy.files} != {file.old for file in change.files}
            else:
                passed_over += 1
        if len(is_found) == PLANTED:
            break
    missed = sorted(number for number in is_found if not is_found[number])
    print(f"Seed {seed}: found {sum(is_found.values())} of {len(is_found)}. Missed: {missed}")
    print(
        f"  {on_other_files} stood on other versions of their files. {passed_over} applied to no other base."
    )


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
