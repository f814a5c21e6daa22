"""Starts and looks after one Celery worker for each lane."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import Error as DatabaseError

from reviewhub.jobs import lifelines, runner
from reviewhub.jobs.models import STANDING_LANES, Heartbeat, Job, Lane

logger = logging.getLogger(__name__)

LANE_VARIABLE = "REVIEWHUB_WORKER_LANE"
GRACE_SECONDS = 5
NICENESS = 15
RESTART_SECONDS = 2
STOPPING = f"Stopping… The workers get up to {GRACE_SECONDS} seconds to finish."


class Worker:
    def __init__(self, lane: Lane) -> None:
        self.name = f"{lane}-{uuid.uuid4().hex[:8]}@{socket.gethostname()}"
        self.started_at = time.monotonic()
        slots = settings.WORKER_SLOTS if lane == Lane.BULK else 1
        # -P: the current folder may be somebody's checkout, and must not shadow our imports.
        celery = [sys.executable, "-P", "-m", "reviewhub.jobs", "--quiet", "--app", "reviewhub.jobs.celery"]
        options = [f"--queues={lane}", f"--hostname={self.name}", f"--concurrency={slots}", "--pool=prefork"]
        command = [*celery, "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"]
        variables = {LANE_VARIABLE: lane.value, "PYTHONWARNINGS": "ignore:You're running the worker with"}
        with lifelines.new(self.name) as lifeline:
            self.process = subprocess.Popen(
                command,
                env=os.environ | variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[lifeline.fileno()],
                start_new_session=True,  # Ctrl-C reaches only us, and we choose how the workers stop
            )
        if lane == Lane.BULK and settings.ANALYSES_YIELD:
            _lower_priority(self.process.pid)

    def finish(self, seconds: float) -> None:
        """Wait for the worker to exit, then end whatever is left of it."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(seconds, 0))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Workers:
    def __enter__(self) -> Self:
        self._workers = {lane: Worker(lane) for lane in STANDING_LANES}
        self._next_look = 0.0
        return self

    def __exit__(self, *exception: object) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        for worker in self._workers.values():
            worker.process.terminate()
        for worker in self._workers.values():
            worker.finish(deadline - time.monotonic())
        with suppress(DatabaseError):  # Their leases then end by themselves.
            runner.release([worker.name for worker in self._workers.values()])

    def tend(self) -> None:
        """For a command that runs until it is stopped."""
        self.restart_dead()
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + RESTART_SECONDS
            for lane in set(Lane) - self._workers.keys():
                if Job.objects.due(lane).exists():
                    self._workers[lane] = Worker(lane)

    def restart_dead(self) -> None:
        for lane, worker in self._workers.items():
            if worker.process.poll() is not None and time.monotonic() > worker.started_at + RESTART_SECONDS:
                logger.warning("The worker %s exited; starting another", worker.name)
                worker.finish(0)
                self._workers[lane] = Worker(lane)
        for name in lifelines.dropped():
            runner.expire(Job.objects.filter(worker=name))
            Heartbeat.objects.filter(name=name).delete()


def _lower_priority(pid: int) -> None:
    """On a small machine, a backlog of analyses must not slow down what people wait for."""
    with suppress(OSError):
        os.setpriority(os.PRIO_PGRP, pid, NICENESS)
        # Linux may share the processor out by session first, and then it is the session's that counts.
        Path(f"/proc/{pid}/autogroup").write_text(str(NICENESS))
