"""Drives ReviewHub's side of a sync."""

from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Repository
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
    while _syncs().filter(pauses_group=False).exists():
        Job.objects.exclude(kind=work.SYNC.name).delete()
        if not run_one_job():
            break
    return Repository.objects.get(pk=repository.pk)


def states(repository):
    return dict(repository.pulls.values_list("number", "state"))


def _request(repository):
    if not _syncs().filter(subject=repository.pk).exists():
        work.request_sync(repository)


def _syncs():
    return Job.objects.unfinished().filter(kind=work.SYNC.name)
