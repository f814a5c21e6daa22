"""Drives ReviewHub's side of a sync."""

from datetime import timedelta

from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Repository, SyncState
from tests.support.jobs import run_jobs, run_one_job


def add(source):
    """`source` is a stand-in repository, or anything that a person could type."""
    return add_repository(str(getattr(source, "full_name", source)), actor=Origin.COMMAND)


def follow(source):
    """Add a source, and do all the work that follows."""
    return sync(add(source))


def sync(repository):
    """A pass, and all the work that follows. Returns the repository as it then is."""
    _request(repository)
    run_jobs()
    return Repository.objects.get(pk=repository.pk)


def read(repository):
    """A pass alone, which is far quicker than analysing what it finds."""
    _request(repository)
    others = Job.objects.exclude(kind=work.SYNC.name)
    for _ in range(5_000):
        others.update(run_after=timezone.now() + timedelta(days=1))
        if not run_one_job():
            others.update(run_after=timezone.now())  # for a later `sync` to do
            return Repository.objects.get(pk=repository.pk)
    raise AssertionError("The pass never ends.")


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def make_sweep_due(repository):
    SyncState.objects.filter(repository=repository).update(swept_at=days_ago(2))


def states(repository):
    return dict(repository.pulls.values_list("number", "state"))


def _request(repository):
    if not Job.objects.unfinished().filter(kind=work.SYNC.name, subject=repository.pk).exists():
        work.request_sync(repository)
