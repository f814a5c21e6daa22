"""Reads again, between passes, what a webhook or a person says has changed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from reviewhub.clients.github.errors import NameChanged, Rejected, Unavailable
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import github_repository, pauses
from reviewhub.pipeline.sync.github_reading import HEADS_AT_ONCE, GitHubReading
from reviewhub.pipeline.sync.issue_store import ISSUES_AT_ONCE, IssueStore
from reviewhub.pulls import hints, work
from reviewhub.pulls.models import Hint, IssueSync, SyncState

PULLS_AT_ONCE = 10
REST_AFTER_CHECKS = timedelta(seconds=1)


@work.REFRESH_PULLS.handles
def refresh_pulls(repository_id: int) -> None:
    waiting = Hint.objects.filter(repository=repository_id, kind=Hint.Kind.PULL)
    if state := _state_if_ready(repository_id):
        with _reading(state) as reading, _taken(waiting.order_by("-pk")[:PULLS_AT_ONCE]) as numbers:
            texts = state.repository.pulls.filter(number__in=numbers).values_list("title", "body")
            before, found = set(texts), reading.pulls.pulls(numbers)
            for remote in found:
                reading.store.save(remote)
            for number in set(numbers) - {remote.number for remote in found}:
                reading.read_pull(number)
            reading.read_checks(reading.store.lacking_checks(numbers))
            if set(texts.all()) != before:  # most webhooks change no text, and cost nothing more
                work.request_issues(state.repository)
    else:
        waiting.delete()
    if waiting.exists():
        raise RunAgain


@work.REFRESH_ISSUES.handles
def refresh_issues(repository_id: int) -> None:
    waiting = Hint.objects.filter(repository=repository_id, kind=Hint.Kind.ISSUE)
    if state := _state_if_ready(repository_id):
        with (
            _reading(state) as reading,
            _taken(waiting.order_by("-pk")[:ISSUES_AT_ONCE]) as numbers,
            suppress(Rejected, Unavailable),  # the next pass over issues reads them, or says why not
        ):
            IssueStore(state.repository).read(reading.issues, numbers)
    else:
        waiting.delete()
    if waiting.exists():
        raise RunAgain


@work.REFRESH_CHECKS.handles
def refresh_checks(repository_id: int) -> None:
    waiting = Hint.objects.filter(repository=repository_id, kind=Hint.Kind.CHECKS).order_by("pk")
    if not (state := _state_if_ready(repository_id)):
        waiting.delete()
    elif waiting.exists():
        with _reading(state) as reading, _taken(waiting[:HEADS_AT_ONCE]) as numbers:
            reading.read_checks(numbers)
        # While CI runs, its webhooks never stop. Those that come during this rest share one request.
        raise RunAgain(timezone.now() + REST_AFTER_CHECKS)


@work.REFRESH_BRANCH_CHECKS.handles
def refresh_default_branch_checks(repository_id: int) -> None:
    if (state := _state_if_ready(repository_id)) and state.repository.reads_reviews:
        with _reading(state) as reading:
            reading.read_default_branch_checks()


@work.REFRESH_REPOSITORY.handles
def refresh_repository(repository_id: int) -> None:
    if state := _state_if_ready(repository_id):
        repository = state.repository
        with _reading(state) as reading:
            github_repository.refresh(repository, reading.transport)
            gone = github_repository.save_labels(repository, reading.rest.labels())
        # Renaming or deleting a label counts as no update of the pull requests that bear it.
        bearers = repository.pulls.open().filter(labels__in=gone).values_list("number", flat=True)
        hints.refresh_pulls(repository, bearers)
        if repository.issues.open().filter(labels__in=gone).exists():  # there can be thousands
            IssueSync.objects.filter(repository=repository, steps=[]).update(sweep_started_at=None)


def _state_if_ready(repository_id: int) -> SyncState | None:
    """None if a pass is about to read everything anyway."""
    state = SyncState.objects.select_related("repository__roster").filter(pk=repository_id).first()
    if state and state.repository.github_id and state.repository.reads_reviews == access.has_credential():
        return state
    return None


@contextmanager
def _reading(state: SyncState) -> Iterator[GitHubReading]:
    repository = state.repository
    with access.explained(), pauses.respected(state):
        reading = GitHubReading(repository)
        try:
            yield reading
        except NameChanged:
            if github_repository.refresh(repository, reading.transport):
                raise RunAgain from None
            raise


@contextmanager
def _taken(waiting: QuerySet[Hint]) -> Iterator[list[int]]:
    """They go before the reading, so that one which comes during it counts anew. A failure puts them back."""
    taken = list(waiting)
    Hint.objects.filter(pk__in=[hint.pk for hint in taken]).delete()
    try:
        yield [hint.number for hint in taken]
    except Exception:
        Hint.objects.bulk_create(taken, ignore_conflicts=True)
        raise
