import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery import beat

from reviewhub.jobs import heartbeat
from reviewhub.jobs.celery import app
from reviewhub.jobs.models import Heartbeat


class Scheduler(beat.Scheduler):
    """Keeps no schedule file, and leaves a heartbeat from inside its loop."""

    _next_heartbeat = 0.0

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= self._next_heartbeat:
            heartbeat.record(f"schedule@{socket.gethostname()}", duty=Heartbeat.SCHEDULE)
            self._next_heartbeat = time.monotonic() + Heartbeat.INTERVAL.total_seconds()
        return super().tick(*args, **kwargs)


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
