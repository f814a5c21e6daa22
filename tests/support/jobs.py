"""Runs jobs in this process, through the code that a worker runs."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

import reviewhub.pipeline.tasks  # noqa: F401
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls import work
from reviewhub.pulls.models import Write, WritePace

SHORT_DELAY = timedelta(seconds=10)
WRITING_GROUPS = (work.WRITES_GROUP, work.UPKEEP_GROUP)


def run_one_job():
    """Run the most urgent job, skipping short delays but not a rate limit's pause. False if there is none."""
    if any(runner.run_next(lane, "tests") for lane in Lane):
        return True
    soon = Job.objects.filter(run_after__lt=timezone.now() + SHORT_DELAY)
    if soon.filter(group__in=WRITING_GROUPS).exists():
        let_writes_wait(SHORT_DELAY)
    soon.filter(pauses_group=False).update(run_after=timezone.now())
    return any(runner.run_next(lane, "tests") for lane in Lane)


def run_jobs():
    for _ in range(5_000):
        if not run_one_job():
            return
    raise AssertionError("The jobs never end.")


def end_pauses():
    """As if the time that delayed jobs wait for had come."""
    Job.objects.update(run_after=timezone.now())


def let_writes_wait(duration):
    """As if so much time had passed, for all that writes to GitHub wait for."""
    Job.objects.filter(group__in=WRITING_GROUPS).update(run_after=F("run_after") - duration)
    Write.objects.update(tried_at=F("tried_at") - duration)
    for pace in WritePace.objects.all():
        pace.recent = [at - duration.total_seconds() for at in pace.recent]
        pace.paused_until = pace.paused_until and pace.paused_until - duration
        pace.save()
