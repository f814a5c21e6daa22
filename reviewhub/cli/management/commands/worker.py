from contextlib import suppress
from typing import Any

from django.db import OperationalError

from reviewhub.cli import hosting
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.jobs.workers import STOPPING, Workers


class Command(ReviewHubCommand):
    help = "Run Celery workers: one slot for quick jobs, others for syncs and analyses, and one for a model."

    def handle(self, **options: Any) -> None:
        stop = hosting.Stop()
        with Workers() as workers:
            for _ in stop.ticks():
                with suppress(OperationalError):  # the workers log it, and it may pass
                    workers.tend()
            self.stderr.write(STOPPING, style_func=str)
