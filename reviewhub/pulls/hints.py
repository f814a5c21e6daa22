"""Asks for something to be read again soon, without waiting for the next pass."""

from collections.abc import Iterable

from django.db import transaction

from reviewhub.jobs.kinds import JobKind
from reviewhub.pulls import work
from reviewhub.pulls.models import Hint, PullRequest, Repository

BRANCH_GATHERING_SECONDS = 20


def refresh_pull(pull: PullRequest) -> None:
    """With its checks. A git source can only be read whole."""
    if pull.repository.is_on_github:
        refresh_pulls(pull.repository, [pull.number])
        refresh_checks(pull.repository, [pull.number])
    else:
        work.request_sync(pull.repository)


def refresh_pulls(repository: Repository, numbers: Iterable[int]) -> None:
    _leave(repository, Hint.Kind.PULL, numbers, work.REFRESH_PULLS)


def refresh_issues(repository: Repository, numbers: Iterable[int]) -> None:
    if repository.is_on_github:
        _leave(repository, Hint.Kind.ISSUE, numbers, work.REFRESH_ISSUES)


def refresh_checks(repository: Repository, numbers: Iterable[int]) -> None:
    if repository.reads_reviews:
        _leave(repository, Hint.Kind.CHECKS, numbers, work.REFRESH_CHECKS)


def refresh_default_branch_checks(repository: Repository) -> None:
    _request(repository, work.REFRESH_BRANCH_CHECKS, delay=BRANCH_GATHERING_SECONDS)


def refresh_repository(repository: Repository) -> None:
    """Its name, default branch, visibility and labels."""
    _request(repository, work.REFRESH_REPOSITORY)


@transaction.atomic
def _leave(repository: Repository, kind: Hint.Kind, numbers: Iterable[int], job: JobKind) -> None:
    if hints := [Hint(repository=repository, kind=kind, number=number) for number in numbers]:
        Hint.objects.bulk_create(hints, ignore_conflicts=True)
        _request(repository, job)


def _request(repository: Repository, job: JobKind, delay: float = 0) -> None:
    job.enqueue(repository.pk, scope=repository.job_scope, group=work.REFRESH_GROUP, delay=delay)
