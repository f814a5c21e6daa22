"""Drives the reading of issues alone."""

from reviewers.models import Roster
from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import webhooks
from reviewhub.pulls import work
from reviewhub.pulls.issue_progress import IssueProgress
from reviewhub.pulls.models import IssueSync, Repository, SyncState
from tests.support.github.syncing import days_ago
from tests.support.github.webhooks import about_repository
from tests.support.jobs import run_one_job


class IssueReading:
    """A repository whose pull requests have been read, so that no git is needed."""

    def __init__(self, github, hosted=None):
        self.github, self.hosted = github, hosted or github.create_repository(files={})
        self.repository = Repository.objects.create(
            full_name=self.hosted.full_name,
            source=Repository.Source.GITHUB,
            location=self.hosted.clone_url,
            github_id=self.hosted.id,
            reads_reviews=access.has_credential(),
            roster=Roster.objects.create(name="Acme"),
        )
        SyncState.objects.create(repository=self.repository)

    def open(self, count):
        with self.github.earlier(hours=1):
            return [self.hosted.open_issue(f"Issue {index}") for index in range(count)]

    def poll(self):
        SyncState.objects.update(finished_at=days_ago(0))
        work.request_sync_of_issues(self.repository)
        return self.work()

    def make_sweep_due(self):
        IssueSync.objects.update(sweep_started_at=days_ago(2))

    def hint(self, event, **payload):
        webhooks.receive(event, webhooks.Payload.model_validate(about_repository(self.hosted, **payload)))
        return self.work()

    def work(self):
        """Returns the requests that it took."""
        self.github.requests.clear()
        for _ in range(1_000):
            Job.objects.filter(kind=work.ADVISE_ON_ISSUES.name).delete()
            if not run_one_job():
                assert not Job.objects.exclude(attempts=0).exclude(pauses_group=True).exists()
                return self.github.api_calls
        raise AssertionError("The jobs never end.")

    def issue(self, remote):
        return self.repository.issues.get(number=remote.number)

    @property
    def states(self):
        return dict(self.repository.issues.order_by("number").values_list("number", "state"))

    @property
    def progress(self):
        return IssueProgress.of(self.repository)
