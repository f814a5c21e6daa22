"""Claims jobs, runs them under a lease, and recovers those whose worker died."""

import gc
import logging
import os
import threading
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from reviewhub.jobs.kinds import KINDS, JobFailed, RunAgain, wake
from reviewhub.jobs.models import Heartbeat, Job, JobQuerySet, Lane

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
WAKE_UPS_PER_SWEEP = 4


def run_next(lane: Lane, worker: str, lease: uuid.UUID | None = None) -> bool:
    """Run the lane's most urgent job. False when there is none."""
    job = claim(lane, worker, lease)
    if job is None:
        return False
    began, cpu = time.monotonic(), sum(os.times()[:4])
    try:
        with _lease_kept(job):
            KINDS[job.kind].handler(job.subject)
    except RunAgain as request:
        _requeue(_held(job), run_after=request.at, pauses_group=request.pause_group, attempts=0)
    except JobFailed as failure:
        _fail(job, str(failure), is_permanent=failure.is_permanent)
    except Exception as error:
        if isinstance(error, DatabaseError) and _is_cut_off():
            raise  # Nothing can be recorded.
        logger.exception("The job %s crashed", job)
        _fail(job, f"ReviewHub met an unexpected {type(error).__name__}. The worker's log has the details.")
    else:
        _finish(job)
    gc.collect(1)  # Left to itself, it would come by only once in a hundred jobs.
    logger.info(
        "Ran %s in %.3f s, with %.2f s of CPU", job, time.monotonic() - began, sum(os.times()[:4]) - cpu
    )
    return True


def claim(lane: Lane, worker: str, lease: uuid.UUID | None = None) -> Job | None:
    lease = lease or uuid.uuid4()
    while candidate := Job.objects.due(lane).first():
        try:
            with transaction.atomic():
                is_ours = Job.objects.filter(
                    pk=candidate.pk, state=Job.State.QUEUED, run_after__lte=timezone.now()
                ).update(
                    state=Job.State.RUNNING,
                    is_wanted=False,
                    pauses_group=False,
                    attempts=F("attempts") + 1,
                    worker=worker,
                    lease=lease,
                    lease_ends=timezone.now() + LEASE,
                )
        except IntegrityError:
            continue  # another worker has just started a job of the same group
        if is_ours:
            return Job.objects.get(lease=lease)
    return None


def sweep() -> None:
    """Make up for dead workers, lost messages and delays that have run out."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, lease_ends__lt=now):
        _fail(job, "The worker stopped while it was working on this.")
    for lane in Lane:
        for _ in Job.objects.due(lane).values("pk")[:WAKE_UPS_PER_SWEEP]:
            wake(lane)
    Heartbeat.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()


def expire(jobs: JobQuerySet) -> None:
    """For jobs whose process has died. The next sweep counts the attempt, in case the job killed it."""
    jobs.filter(state=Job.State.RUNNING).update(lease_ends=timezone.now())


def release(workers: Collection[str]) -> None:
    """Hand back the jobs of workers that we stopped, without waiting for their leases."""
    _requeue(Job.objects.filter(state=Job.State.RUNNING, worker__in=workers), attempts=F("attempts") - 1)
    Heartbeat.objects.filter(name__in=workers).delete()


@transaction.atomic
def retry(jobs: JobQuerySet) -> int:
    """Gives the failed ones among them fresh attempts, and says how many."""
    failed = jobs.failed()
    for lane in set(failed.values_list("lane", flat=True)):
        transaction.on_commit(partial(wake, Lane(lane)))
    return failed.update(state=Job.State.QUEUED, attempts=0, is_wanted=True, run_after=timezone.now())


def _is_cut_off() -> bool:
    return connection.connection is None or not connection.is_usable()


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, unless the lease has passed to someone else."""
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def _requeue(jobs: QuerySet[Job], **changes: Any) -> None:
    jobs.update(state=Job.State.QUEUED, worker="", lease=None, lease_ends=None, **changes)


@transaction.atomic
def _finish(job: Job) -> None:
    current = _held(job).select_for_update().first()
    if current and current.is_wanted:
        _requeue(_held(job), attempts=0, error="", run_after=timezone.now())
    elif current:
        current.delete()


def _fail(job: Job, reason: str, *, is_permanent: bool = False) -> None:
    kind = KINDS.get(job.kind)
    if kind and not is_permanent and job.attempts < kind.max_attempts:
        _requeue(
            _held(job), error=reason, run_after=timezone.now() + timedelta(seconds=2 ** (job.attempts - 1))
        )
        return
    # The handler goes first: whoever sees that the job has ended must also see why.
    if kind and kind.give_up_handler and _held(job).filter(is_wanted=False).exists():
        try:
            kind.give_up_handler(job.subject, reason)
        except Exception:
            logger.exception("The failure of %s could not be recorded", job)
    _held(job).filter(is_wanted=False).update(
        state=Job.State.FAILED, error=reason, failed_at=timezone.now(), lease=None, lease_ends=None
    )
    # A request that came in meanwhile may be about something new, so it gets attempts of its own.
    _requeue(_held(job), error=reason, attempts=0)


@contextmanager
def _lease_kept(job: Job) -> Iterator[None]:
    """Renew the lease in the background, so that it can be short however long the job takes."""
    is_over = threading.Event()

    def renew() -> None:
        while not is_over.wait(LEASE.total_seconds() / 4):
            try:
                _held(job).update(lease_ends=timezone.now() + LEASE)
            except DatabaseError as error:
                logger.warning("The lease of %s could not be renewed: %s", job, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
