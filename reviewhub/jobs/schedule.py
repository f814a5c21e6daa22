import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery import beat
from kombu import Producer

from reviewhub.jobs import heartbeat
from reviewhub.jobs.celery import app
from reviewhub.jobs.models import Heartbeat

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Keeps no schedule file, and leaves a heartbeat from inside its loop."""

    _next_heartbeat = 0.0
    _is_broker_down = False

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= self._next_heartbeat:
            heartbeat.record(f"schedule@{socket.gethostname()}", duty=Heartbeat.SCHEDULE)
            self._next_heartbeat = time.monotonic() + Heartbeat.INTERVAL.total_seconds()
        return super().tick(*args, **kwargs)

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Producer | None = None) -> None:
        """An outage gets one line when it begins and one when it ends, not a traceback for every task."""
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if not self._is_broker_down:
                logger.warning(
                    "The broker is not answering, so the schedule waits for it: %s", error.__context__
                )
            self._is_broker_down = True
        else:
            if self._is_broker_down:
                logger.warning("The broker is answering again")
            self._is_broker_down = False


@contextmanager
def running() -> Iterator[Callable[[], bool]]:
    """Run Celery's beat in a thread. Yields a function that says whether it still runs."""
    service = beat.Service(app, max_interval=1, scheduler_cls=Scheduler)
    thread = threading.Thread(target=service.start, daemon=True)
    thread.start()
    try:
        yield thread.is_alive
    finally:
        service.stop()
        thread.join(timeout=2)
