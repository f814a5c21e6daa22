from typing import Any

from django.core.management import CommandError

from reviewhub.cli import hosting
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.jobs import schedule


class Command(ReviewHubCommand):
    help = "Run the schedule, which starts syncs and recovers lost jobs. Run one."
    is_for_production = True

    def handle(self, **options: Any) -> None:
        stop = hosting.Stop()
        with schedule.running() as is_alive:
            for _ in stop.ticks():
                if not is_alive():
                    raise CommandError("The schedule has stopped. The lines above say why.")
