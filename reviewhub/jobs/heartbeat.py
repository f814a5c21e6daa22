import logging
import socket
import threading
import time

from django.db import Error as DatabaseError
from django.db import connection

from reviewhub.git.command import installed_version
from reviewhub.jobs.models import Heartbeat

logger = logging.getLogger(__name__)


def record(name: str, *, duty: str, git_version: str = "") -> None:
    try:
        Heartbeat.objects.record(name, duty=duty, host=socket.gethostname(), git_version=git_version)
    except DatabaseError as error:
        logger.warning("The heartbeat of %s could not be written: %s", name, error)
    finally:
        connection.close()  # a worker forks, and a child must not inherit an open connection


def start(name: str, *, duty: str) -> None:
    """Keep recording for as long as this process lives."""

    def repeat() -> None:
        git_version = installed_version()
        while True:
            record(name, duty=duty, git_version=git_version)
            time.sleep(Heartbeat.INTERVAL.total_seconds())

    threading.Thread(target=repeat, daemon=True).start()
