"""The Celery side of a worker."""

import os
import signal
import threading
import time
from typing import Any

from celery import Task
from celery.signals import worker_ready

from reviewhub.jobs import heartbeat, runner
from reviewhub.jobs.celery import app
from reviewhub.jobs.kinds import wake
from reviewhub.jobs.models import Lane
from reviewhub.jobs.workers import GRACE_SECONDS, LANE_VARIABLE


@app.task(name="jobs.work", bind=True)
def work(task: "Task[Any, None]", lane: str) -> None:
    # The message names no job, so urgent work overtakes a backlog on any broker.
    if runner.run_next(Lane(lane), worker=task.request.hostname or ""):
        wake(Lane(lane))


@app.task(name="jobs.sweep")
def sweep() -> None:
    runner.sweep()


@worker_ready.connect
def report_to_supervisor(sender: Any, **kwargs: Any) -> None:
    if lane := os.environ.get(LANE_VARIABLE):
        heartbeat.start(sender.hostname, duty=lane)
        threading.Thread(target=_stop_with_supervisor, daemon=True).start()


def _stop_with_supervisor() -> None:
    os.read(0, 1)  # returns when the supervisor's end of the pipe closes, even after kill -9
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
