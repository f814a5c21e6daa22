import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from django.core.management import CommandParser

from reviewhub.cli import hosting
from reviewhub.cli.base import ReviewHubCommand, choose_repository
from reviewhub.cli.progress_bars import ProgressBars
from reviewhub.errors import BadInput
from reviewhub.jobs import runner
from reviewhub.jobs.models import Heartbeat
from reviewhub.jobs.workers import Workers
from reviewhub.pipeline import tasks  # noqa: F401 - a sweep may have to record that a job was given up
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository
from reviewhub.pulls.progress import Progress

SWEEP_SECONDS = 1


class Command(ReviewHubCommand):
    help = "Read pull requests now."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", metavar="OWNER/NAME", help="default: every repository")
        parser.add_argument(
            "--wait", action="store_true", help="return when all is up to date; starts a worker if none runs"
        )

    def handle(self, *, name: str | None, wait: bool, **options: Any) -> None:
        repositories = list(Repository.objects.all())
        if name or not repositories:
            repositories = [choose_repository(name, option="OWNER/NAME")]
        for repository in repositories:
            work.request_sync(repository)
        if not wait:
            hint = (
                "" if Heartbeat.objects.cover_every_lane() else " No worker is running: add --wait, or serve."
            )
            self.stderr.write(f"Sync requested.{hint}", style_func=str)
            return
        _wait_for(repositories)
        if errors := [f"{each}: {error}" for each in repositories if (error := Progress.of(each).error)]:
            raise BadInput("\n".join(errors))


def _wait_for(repositories: Sequence[Repository]) -> None:
    stop, workers, swept_at = hosting.Stop(), None, 0.0
    with ExitStack() as stack:
        bars = stack.enter_context(ProgressBars(reports_errors=False))
        for _ in stop.ticks():
            if not [repository for repository in repositories if bars.show(repository).is_busy]:
                return
            if workers:
                workers.restart_dead()
            elif not Heartbeat.objects.cover_every_lane():
                workers = stack.enter_context(Workers())
            if time.monotonic() > swept_at + SWEEP_SECONDS:  # there may be no schedule to do it
                runner.sweep()
                swept_at = time.monotonic()
    raise KeyboardInterrupt
