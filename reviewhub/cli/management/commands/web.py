import logging
import multiprocessing
import os
import tempfile
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from reviewers.models import Person
from reviewhub.cli import hosting, links
from reviewhub.cli.base import ReviewHubCommand

logger = logging.getLogger(__name__)


class Command(ReviewHubCommand):
    help = "Serve the pages and the API, and nothing else."
    is_for_production = True

    def add_arguments(self, parser: CommandParser) -> None:
        hosting.add_address_options(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        site, stop = hosting.Site(host, port), hosting.Stop()
        with tempfile.TemporaryDirectory(prefix="reviewhub-metrics-") as folder:
            # There the processes add up their timings. It is read once, when a link first loads the routes.
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            self._invite(site)
            connection.close()  # A child must not inherit it.
            _supervise(site, stop)

    def _invite(self, site: hosting.Site) -> None:
        links.remember_site(site.url)
        self.stdout.write(f"ReviewHub is running at {links.site_url()}.")
        if not Person.objects.filter(is_admin=True).exists():
            self.stdout.write(f"Become its first admin with this one-use link: {links.sign_in_link(None)}")
        self.stdout.flush()


def _supervise(site: hosting.Site, stop: hosting.Stop) -> None:
    processes = [_start(site, stop) for _ in range(settings.WEB_PROCESSES)]
    for _ in stop.ticks(1):
        for index, process in enumerate(processes):
            if not process.is_alive() and not stop.is_requested:
                logger.warning("A web process exited with %s; starting another", process.exitcode)
                processes[index] = _start(site, stop)
    for process in processes:
        process.terminate()
    for process in processes:
        process.join()


def _start(site: hosting.Site, stop: hosting.Stop) -> BaseProcess:
    # A daemon, or else a supervisor that crashes would wait for it for ever, and it for the supervisor.
    context = multiprocessing.get_context("fork")
    process = context.Process(target=_serve, args=[site, stop, os.getpid()], daemon=True)
    process.start()
    return process


def _serve(site: hosting.Site, stop: hosting.Stop, supervisor: int) -> None:
    with site.serving():
        for _ in stop.ticks():
            if os.getppid() != supervisor:
                break
