"""The sync job, and when it is due."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.clients.github.errors import RateLimited
from reviewhub.jobs.kinds import JobFailed, RunAgain
from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from reviewhub.pipeline.sync.git import GitPass
from reviewhub.pipeline.sync.github import GitHubPass
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, Stage, SyncState
from reviewhub.workflow.staging import restage_each

FIRST_PAUSE = timedelta(minutes=1)
MOST_PAUSES = 7
# Without a token GitHub allows sixty requests an hour, and a pass takes at least two.
ANONYMOUS_INTERVAL = timedelta(minutes=10)


@work.SYNC.handles
def sync(repository_id: int) -> None:
    state = SyncState.objects.select_related("repository__roster").get(pk=repository_id)
    repository = state.repository
    with access.explained():
        try:
            is_over = (GitHubPass if repository.is_on_github else GitPass)(repository, state).advance()
        except RateLimited as limit:
            raise _pause(state, limit) from limit
    SyncState.objects.filter(pk=repository_id).update(error="", paused_until=None, pauses_in_a_row=0)
    if not is_over:
        raise RunAgain  # lets other repositories and urgent work in between pages
    _conclude(repository)


@work.SYNC.on_give_up
def record_failure(repository_id: int, reason: str) -> None:
    SyncState.objects.filter(pk=repository_id).update(
        error=reason, failed_at=timezone.now(), paused_until=None, pauses_in_a_row=0
    )


def start_due_syncs() -> None:
    now = timezone.now()
    under_way = Job.objects.unfinished().filter(kind=work.SYNC.name).values("subject")
    for state in SyncState.objects.exclude(pk__in=under_way).select_related("repository"):
        interval = timedelta(seconds=settings.SYNC_SECONDS)
        if state.repository.is_on_github and not access.has_credential():
            interval = max(interval, ANONYMOUS_INTERVAL)
        if all(time is None or time + interval <= now for time in (state.finished_at, state.failed_at)):
            work.request_sync(state.repository)


def _pause(state: SyncState, limit: RateLimited) -> RunAgain | JobFailed:
    if state.pauses_in_a_row >= MOST_PAUSES:
        return JobFailed(
            "GitHub's rate limit does not lift. Is another program using this token?", is_permanent=True
        )
    now = timezone.now()
    until = limit.until if limit.until and limit.until > now else now + FIRST_PAUSE * 2**state.pauses_in_a_row
    SyncState.objects.filter(pk=state.pk).update(pauses_in_a_row=state.pauses_in_a_row + 1)
    # The limit is on the credential, so every repository on GitHub waits, and says so.
    # That is now the reason why nothing is read. An older one that still holds is met again afterwards.
    SyncState.objects.filter(repository__source=Repository.Source.GITHUB).update(paused_until=until, error="")
    return RunAgain(until, pause_group=True)


def _conclude(repository: Repository) -> None:
    pulls = repository.pulls.open()
    restage_each(
        repository, pulls.filter(stage=Stage.ON_HOLD) | pulls.filter(body__iregex="depends on|blocked by")
    )
    with transaction.atomic():
        work.request_history(repository)
        work.request_closed_paths(repository)
        SyncState.objects.filter(pk=repository.pk).update(finished_at=timezone.now())
