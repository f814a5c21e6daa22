"""Times all that one new push costs in finding related pull requests, among 5,000 open ones."""

import argparse
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import combinations, count
from pathlib import Path
from statistics import median
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from benchmarks import backlog
from reviewhub.analysis.change import Change
from reviewhub.analysis.collisions.reading import footprint_of
from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.analysis.scope import Scope
from reviewhub.git.authoring import create_bare

KINDS = {
    "an ordinary push": backlog.ordinary,
    "in the busy file": backlog.in_the_busy_file,
    "on the busy line": backlog.on_the_busy_line,
}
Clock = dict[str, tuple[float, float]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pulls", type=int, default=5_000)
    parser.add_argument("--crowd", type=int, default=300, help="how many share the busy file, and the line")
    parser.add_argument("--pushes", type=int, default=9, help="how many of each kind are timed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="reviewhub.settings", REVIEWHUB_DATA_DIR=folder)
        django.setup()
        call_command("migrate", verbosity=0)
        site = Site(Path(folder))
        site.fill(options.pulls, options.crowd)
        print("Medians in seconds, as CPU with git's / wall")
        for name, files_of in KINDS.items():
            _report(name, [site.push(files_of) for _ in range(options.pushes)])
        for name, path in {
            "one module": next(iter(backlog.ordinary(0))),
            "the busy file": backlog.BUSY_FILE,
        }.items():
            _report(f"the base moves in {name}", [site.move_base(path)])


class Site:
    def __init__(self, folder: Path) -> None:
        from reviewers.models import Roster
        from reviewhub.pulls.models import Repository

        import_module("reviewhub.pipeline.tasks")
        self.repository = Repository.objects.create(
            full_name="acme/app",
            source=Repository.Source.GIT,
            default_branch="main",
            roster=Roster.objects.create(name="acme"),
        )
        self.repo = create_bare(folder / "mirrors" / f"{self.repository.pk}.git")
        (self.tip,) = backlog.commit(self.repo, {"refs/heads/main": backlog.BASE})
        self.repository.base_branches.create(name="main", tip=self.tip)
        self._numbers = count(1)

    @transaction.atomic
    def fill(self, pulls: int, crowd: int) -> None:
        from reviewhub.pulls import footprints, likenesses
        from reviewhub.pulls.models import Relation

        _, in_file, on_line = KINDS.values()
        makers = [*[backlog.ordinary] * (pulls - 2 * crowd), *[in_file] * crowd, *[on_line] * crowd]
        files = {number: make(number) for make, number in zip(makers, self._numbers, strict=False)}
        heads = backlog.commit(
            self.repo, {f"refs/pull/{n}/head": each for n, each in files.items()}, self.tip
        )
        changes = backlog.changes(self.repo, self.tip, dict(zip(heads, files.values(), strict=True)))
        ids = []
        for number, change in zip(files, changes, strict=True):
            pull = self._open(number, change)
            likenesses.store_likeness(pull, pull.revision, likeness := likeness_of(change, settings.LIMITS))
            likenesses.enter(pull, likeness)
            footprint = footprint_of(Scope(change, settings.LIMITS))
            footprints.store(
                pull.pk, pull.revision, replace(footprint, tip=self.tip, head=pull.head, commits=(pull.head,))
            )
            ids.append(pull.pk)
        Relation.objects.bulk_create(
            Relation(
                first_id=first, second_id=second, kind=Relation.Kind.CONFLICT, evidence=["The changelog."]
            )
            for first, second in combinations(ids[-crowd:], 2)
        )

    def push(self, files_of: Callable[[int], backlog.Files]) -> tuple[Clock, Counter[str]]:
        from reviewhub.pulls import likenesses, work
        from reviewhub.pulls.models import Relation

        number = next(self._numbers)
        (head,) = backlog.commit(self.repo, {f"refs/pull/{number}/head": files_of(number)}, self.tip)
        change = Change.between(self.repo, self.tip, head, settings.LIMITS)  # The analysis has it anyway.
        pull = self._open(number, change)
        clock: Clock = {}
        with _timed(clock, "duplicates"):
            likenesses.store_likeness(pull, pull.revision, likeness_of(change, settings.LIMITS))
            work.request_duplicates(pull)
            _run_jobs()
        with _timed(clock, "collisions"):
            work.request_collisions(pull)
            _run_jobs()
        return clock, Counter(Relation.objects.of(pull).values_list("kind", flat=True))

    def move_base(self, path: str) -> tuple[Clock, Counter[str]]:
        from reviewhub.pulls import work

        files = {path: f"{backlog.BASE[path]}\n\nLATEST = True\n"}
        (self.tip,) = backlog.commit(self.repo, {"refs/heads/main": files}, self.tip)
        self.repository.base_branches.update(tip=self.tip)
        clock: Clock = {}
        with _timed(clock, "collisions"):
            work.request_following_of_bases(self.repository)
            jobs = _run_jobs()
        return clock, Counter({"read again": jobs - 1})

    def _open(self, number: int, change: Change) -> Any:
        now, paths = timezone.now(), sorted(change.touched_paths())
        state = {"head": change.head, "base_branch": "main", "analysis": "done"}
        pull = self.repository.pulls.create(
            number=number, title=f"Change {number}", paths=paths, created_at=now, updated_at=now, **state
        )
        pull.revision = pull.revisions.create(base=change.base, **state)
        pull.save(update_fields=["revision"])
        return pull


def _run_jobs() -> int:
    from reviewhub.jobs import runner
    from reviewhub.jobs.models import Job, Lane

    jobs = 0
    while runner.run_next(Lane.BULK, "benchmark"):
        jobs += 1
    if left := Job.objects.first():
        raise SystemExit(f"{left} failed: {left.error}")
    return jobs


@contextmanager
def _timed(clock: Clock, part: str) -> Iterator[None]:
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    yield
    clock[part] = sum(os.times()[:4]) - cpu, time.perf_counter() - wall


def _report(name: str, runs: list[tuple[Clock, Counter[str]]]) -> None:
    parts = {part: [clock[part] for clock, _ in runs] for part in runs[0][0]}
    parts["all"] = [(sum(cpu for cpu, _ in c.values()), sum(wall for _, wall in c.values())) for c, _ in runs]
    print(f"{name}: {dict(runs[-1][1]) or 'no relation'} in the last")
    for part, times in parts.items():
        cpu, wall = zip(*times, strict=True)
        print(f"  {part:11} {median(cpu):.2f} / {median(wall):.2f}, at most {max(cpu):.2f} / {max(wall):.2f}")


if __name__ == "__main__":
    main()
