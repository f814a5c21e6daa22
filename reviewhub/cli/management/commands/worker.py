from contextlib import suppress
from typing import Any

from django.db import OperationalError

from reviewhub.cli import hosting
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.jobs.workers import STOPPING, Workers
from reviewhub.pipeline import mirror_pruning


class Command(ReviewHubCommand):
    help = "Run Celery workers: for quick jobs, for syncs and analyses, and for a model and Slack."
    is_for_production = True

    def handle(self, **options: Any) -> None:
        stop = hosting.Stop()
        mirror_pruning.start()
        with Workers() as workers:
            for _ in stop.ticks():
                with suppress(OperationalError):  # the workers log it, and it may pass
                    workers.tend()
            self.stderr.write(STOPPING, style_func=str)
