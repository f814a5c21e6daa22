import socket
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.core.management import CommandError, CommandParser

from reviewhub.cli import hosting
from reviewhub.cli.base import ReviewHubCommand
from reviewhub.jobs.models import Heartbeat


class Command(ReviewHubCommand):
    help = "Exit 0 if this part of ReviewHub is running on this machine, and 1 if it is not."
    needs_database = False  # a check must change nothing

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("part", choices=["web", "worker", "beat"])
        hosting.add_address_options(parser)

    def handle(self, *, part: str, host: str, port: int, **options: Any) -> None:
        here = Heartbeat.objects.filter(host=socket.gethostname())
        checks = {
            "web": lambda: _answers(hosting.reachable(host), port),
            "worker": here.cover_every_lane,
            "beat": here.alive().filter(duty=Heartbeat.SCHEDULE).exists,
        }
        if not checks[part]():
            raise CommandError(f"No {part} is running here.")


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == HTTPStatus.OK
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
