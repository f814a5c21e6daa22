"""The Celery side of a worker."""

import logging
import os
import signal
import threading
import time
from contextlib import closing, suppress
from typing import Any
from uuid import UUID

from celery import Task
from celery.exceptions import WorkerLostError
from celery.signals import task_failure, worker_ready
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from kombu.transport import virtual

from reviewhub.jobs import heartbeat, runner
from reviewhub.jobs.celery import app
from reviewhub.jobs.kinds import wake
from reviewhub.jobs.models import Job, Lane
from reviewhub.jobs.workers import GRACE_SECONDS, LANE_VARIABLE

logger = logging.getLogger(__name__)

_lost_at_work: list[str] = []  # The tasks of this worker's processes that were killed.

# Kombu would put unread messages back, and dump them to a file if it could not. None is needed: the sweep
# finds the jobs, and the schedule's next round catches up.
virtual.Channel.do_restore = False


@app.task(name="jobs.work", bind=True)
def work(task: "Task[Any, None]", lane: str) -> None:
    # The message names no job, so urgent work overtakes a backlog on any broker.
    lease = UUID(task.request.id)
    try:
        if runner.run_next(Lane(lane), task.request.hostname or "", lease):
            wake(Lane(lane))
    except (InterfaceError, OperationalError) as error:
        logger.warning("The database is not answering, so jobs wait for it: %s", " ".join(str(error).split()))
        _hand_back(lease, patience=runner.LEASE.total_seconds())


@task_failure.connect
def recover_from_lost_process(task_id: str, exception: Exception, **kwargs: Any) -> None:
    """In the worker's main process, when the one that ran a job has been killed."""
    if isinstance(exception, WorkerLostError):
        _lost_at_work.append(task_id)
        _hand_back(UUID(task_id), patience=0)


def _hand_back(lease: UUID, *, patience: float) -> None:
    """If the database stays away for longer, the lease ends by itself."""
    deadline = time.monotonic() + patience
    while True:
        connection.close()
        with suppress(InterfaceError, OperationalError), closing(connection):
            runner.expire(Job.objects.filter(lease=lease))
            return
        if time.monotonic() >= deadline:
            return
        time.sleep(1)


@app.task(name="jobs.sweep")
def sweep() -> None:
    with suppress(InterfaceError, OperationalError):  # The heartbeat logs an outage.
        runner.sweep()


@worker_ready.connect
def report_to_supervisor(sender: Any, **kwargs: Any) -> None:
    if lane := os.environ.get(LANE_VARIABLE):
        heartbeat.start(sender.hostname, duty=lane)
        threading.Thread(target=_stop_with_supervisor, daemon=True).start()
        threading.Thread(target=_stop_if_stuck, args=[sender], daemon=True).start()


def _stop_if_stuck(worker: Any) -> None:
    """A process that is killed while idle can take the pool's lock with it, so the worker starts anew."""
    seen: set[int] = set()
    while worker.pool.active:
        seen.update(worker.pool.info["processes"])
        if len(seen) > worker.pool.limit + len(_lost_at_work):
            with suppress(InterfaceError, OperationalError), closing(connection):
                if not Job.objects.filter(worker=worker.hostname, lease_ends__gt=timezone.now()).exists():
                    os.killpg(0, signal.SIGKILL)
        time.sleep(1)


def _stop_with_supervisor() -> None:
    os.read(0, 1)  # returns when the supervisor's end of the pipe closes, even after kill -9
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
