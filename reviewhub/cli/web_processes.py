"""Forked processes that answer on one socket, as a single interpreter draws only one page at a time."""

import logging
import multiprocessing
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from typing import Self

from django.db import connection

from reviewhub.cli.hosting import Site, Stop

logger = logging.getLogger(__name__)


@contextmanager
def shared_timings() -> Iterator[None]:
    """Lets `/metrics` add up all the processes. It must begin before anything loads the routes."""
    with tempfile.TemporaryDirectory(prefix="reviewhub-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        yield


class WebProcesses:
    """Only a process without threads may enter this or restart one: a fork would copy their locks."""

    def __init__(self, site: Site, stop: Stop, count: int) -> None:
        self._site, self._stop, self._count = site, stop, count

    def __enter__(self) -> Self:
        self._site.load()
        self._processes = [self._start() for _ in range(self._count)]
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.join()

    def restart_dead(self) -> None:
        for process in self._take_dead():
            logger.warning("A web process exited with %s; starting another", process.exitcode)
            self._processes.append(self._start())

    def report_dead(self) -> None:
        for process in self._take_dead():
            logger.warning("A web process exited with %s; the others take its share", process.exitcode)

    def _take_dead(self) -> list[BaseProcess]:
        dead = [each for each in self._processes if not each.is_alive() and not self._stop.is_requested]
        self._processes = [each for each in self._processes if each not in dead]
        return dead

    def _start(self) -> BaseProcess:
        connection.close()  # A child must not inherit it.
        # A daemon, or else a parent that crashes would wait for it for ever, and it for the parent.
        process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=[os.getpid()], daemon=True
        )
        process.start()
        return process

    def _serve(self, parent: int) -> None:
        with self._site.serving():
            for _ in self._stop.ticks():
                if os.getppid() != parent:
                    break
