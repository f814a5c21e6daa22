"""The background work that can be asked for. `reviewhub.pipeline` holds the handlers."""

from django.db.models import F

from reviewhub.jobs.kinds import JobKind
from reviewhub.jobs.models import Lane
from reviewhub.pulls.models import PullRequest, Repository

RESTAGE = JobKind("restage", Lane.QUICK)
SYNC = JobKind("sync", Lane.BULK, priority=0)
READ_HISTORY = JobKind("read-history", Lane.BULK, priority=1)
ADOPT_STANDARDS = JobKind("adopt-standards", Lane.BULK, priority=1)
ROUTE = JobKind("route", Lane.BULK, priority=2)
ANALYZE = JobKind("analyze", Lane.BULK, priority=3, max_attempts=3)
READ_CLOSED = JobKind("read-closed", Lane.BULK, priority=4)

# GitHub asks for one request at a time from a credential, and a rate limit holds for all of them.
GITHUB_GROUP = "github"


def request_sync(repository: Repository) -> None:
    group = GITHUB_GROUP if repository.is_on_github else ""
    SYNC.enqueue(repository.pk, scope=repository.job_scope, group=group)


def request_history(repository: Repository) -> None:
    READ_HISTORY.enqueue(repository.pk, scope=repository.job_scope)


def request_adoption_of_standards(repository: Repository) -> None:
    ADOPT_STANDARDS.enqueue(repository.pk, scope=repository.job_scope)


def request_closed_paths(repository: Repository) -> None:
    READ_CLOSED.enqueue(repository.pk, scope=repository.job_scope)


def request_analysis(pull: PullRequest) -> None:
    ANALYZE.enqueue(pull.pk, scope=pull.repository.job_scope, order=-pull.updated_at.timestamp())


def request_routing(pull: PullRequest) -> None:
    PullRequest.objects.filter(pk=pull.pk).update(routed_epoch=0)
    # The delay gathers a burst of requests into one reading of the history.
    ROUTE.enqueue(pull.repository_id, scope=pull.repository.job_scope, delay=1)


def request_routing_of_all(repository: Repository) -> None:
    Repository.objects.filter(pk=repository.pk).update(routing_epoch=F("routing_epoch") + 1)
    ROUTE.enqueue(repository.pk, scope=repository.job_scope)


def request_restaging(repository: Repository) -> None:
    RESTAGE.enqueue(repository.pk, scope=repository.job_scope)
