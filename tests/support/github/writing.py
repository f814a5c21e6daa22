"""Drives ReviewHub's side of writing: a repository with writing on, and a cast with tokens of their own."""

from datetime import timedelta

from django.utils import timezone

from reviewers import identity
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, Origin, Repository
from reviewhub.workflow.actions import deliveries, reviews, roster_imports
from tests.support.github import people, syncing
from tests.support.jobs import WRITING_GROUPS, let_writes_wait
from tests.support.project import ROSTER


class Desk:
    """Nothing is analysed unless a test syncs, so it is quick."""

    def __init__(self, github, name="acme/widgets", *, pulls=2):
        self.github, self.hosted = github, github.create_repository(name)
        with github.earlier(days=1):
            self.remote, *self.others = self.hosted.open_pulls(pulls)
        self.repository = syncing.read(syncing.add(self.hosted))
        roster_imports.import_page(
            self.repository, actor=Origin.COMMAND, page=roster_imports.read_page(ROSTER.encode(), None)
        )
        cast = [identity.for_handle(each) for each in ("reviewer", "second-reviewer", "committer", "author")]
        self.reviewer, self.second, self.committer, self.author = cast
        for person in cast:
            people.connect(github, person)
        self.configure(writes_since=timezone.now())
        self.pk = self.pull().pk
        github.requests.clear()

    def configure(self, **settings):
        Repository.objects.filter(pk=self.repository.pk).update(**settings)
        self.repository.refresh_from_db()

    def pull(self, number=1):
        return self.repository.pulls.get(number=number)

    def read(self):
        """A pass, during which nothing is written. Returns the first pull request as it then is."""
        waits = list(Job.objects.filter(group__in=WRITING_GROUPS))
        syncing.read(self.repository)
        Job.objects.bulk_update(waits, ["run_after"])
        return self.pull()

    def work(self):
        """Do what is due now."""
        while runner.run_next(Lane.QUICK, "tests"):
            pass

    def wait(self, **duration):
        let_writes_wait(timedelta(**duration))
        self.work()

    def finish(self):
        """Do all the writing, skipping each wait exactly."""
        jobs = Job.objects.unfinished().filter(group__in=WRITING_GROUPS)
        for _ in range(5_000):
            self.work()
            if not jobs.exists():
                return
            if soonest := jobs.filter(run_after__gt=timezone.now()).order_by("run_after").first():
                let_writes_wait(soonest.run_after - timezone.now())
        raise AssertionError("The writing never ends.")

    def start_upkeep(self, **settings):
        self.configure(**settings)
        work.START_UPKEEP.handler(self.repository.pk)

    def say(self, text="Hello."):
        reviews.comment(self.pk, actor=self.reviewer, body=text)

    def retry_first(self):
        delivery = self.pull().deliveries.first()
        deliveries.retry(self.pk, actor=delivery.event.actor, delivery_id=delivery.pk)

    @property
    def said(self):
        return [comment.body for comment in self.remote.comments]

    @property
    def fates(self):
        deliveries = Delivery.objects.filter(event__repository=self.repository)
        return [": ".join(filter(None, fate)) for fate in deliveries.values_list("state", "reason")]

    @property
    def written(self):
        """The names of the requests that wrote, or tried to."""
        return [each.name for each in self.github.requests if is_write(each)]


def is_write(request):
    return request.method != "GET" and request.path.startswith("/api/v3/repositories/")


def too_late(fault):
    """The write is made, and then the reply goes wrong."""

    def late_fault(request, usual):
        usual()
        return fault(request, usual)

    return late_fault
