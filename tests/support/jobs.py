"""Runs jobs in this process, through the code that a worker runs."""

from datetime import timedelta

from django.utils import timezone

import reviewhub.pipeline.tasks  # noqa: F401
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane


def run_one_job():
    """Run the most urgent job, skipping short delays but not a rate limit's pause. False if there is none."""
    if any(runner.run_next(lane, "tests") for lane in Lane):
        return True
    soon = Job.objects.filter(run_after__lt=timezone.now() + timedelta(seconds=10), pauses_group=False)
    soon.update(run_after=timezone.now())
    return any(runner.run_next(lane, "tests") for lane in Lane)


def run_jobs():
    for _ in range(5_000):
        if not run_one_job():
            return
    raise AssertionError("The jobs never end.")


def end_pauses():
    """As if the time that delayed jobs wait for had come."""
    Job.objects.update(run_after=timezone.now())
