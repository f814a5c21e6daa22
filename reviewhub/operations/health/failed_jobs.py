"""Jobs that were given up, with what each was about."""

from collections.abc import Iterator
from dataclasses import dataclass

from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import PullRequest, Repository

MOST_SHOWN = 50


@dataclass(frozen=True)
class FailedJob:
    job: Job
    repository: Repository | None
    pull: PullRequest | None

    @property
    def about(self) -> str:
        return f"{self.repository or ''}{self.pull or ''}"


def latest() -> Iterator[FailedJob]:
    jobs = list(Job.objects.failed().order_by("-failed_at", "-pk")[:MOST_SHOWN])
    of_pulls = [job for job in jobs if job.kind in work.ABOUT_A_PULL]
    pulls = PullRequest.objects.select_related("repository").in_bulk([job.subject for job in of_pulls])
    repositories = {each.job_scope: each for each in Repository.objects.all()}
    for job in jobs:
        pull = pulls.get(job.subject) if job in of_pulls else None
        yield FailedJob(job, pull.repository if pull else repositories.get(job.scope), pull)
