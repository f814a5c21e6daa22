"""The sync job, and when it is due."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.jobs.kinds import RunAgain
from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import pauses
from reviewhub.pipeline.sync.git import GitPass
from reviewhub.pipeline.sync.github import GitHubPass
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, Stage, SyncState
from reviewhub.workflow.staging import restage_each

# Without a token GitHub allows sixty requests an hour, and a pass takes at least two.
ANONYMOUS_INTERVAL = timedelta(minutes=10)


@work.SYNC.handles
def sync(repository_id: int) -> None:
    state = SyncState.objects.select_related("repository__roster").get(pk=repository_id)
    repository = state.repository
    reading = access.explained() if repository.is_on_github else access.working_on(repository)
    with reading, pauses.respected(state):
        is_over = (GitHubPass if repository.is_on_github else GitPass)(repository, state).advance()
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
    idle = SyncState.objects.filter(repository__is_removed=False).exclude(pk__in=under_way)
    for state in idle.select_related("repository"):
        interval = timedelta(seconds=settings.SYNC_SECONDS)
        if state.repository.is_on_github and not access.has_credential():
            interval = max(interval, ANONYMOUS_INTERVAL)
        if all(time is None or time + interval <= now for time in (state.finished_at, state.failed_at)):
            work.request_sync(state.repository)


def _conclude(repository: Repository) -> None:
    pulls = repository.pulls.open()
    maybe_held = pulls.filter(stage=Stage.ON_HOLD) | pulls.filter(body__iregex="depends on|blocked by")
    restage_each(repository, maybe_held, is_quiet=False)
    with transaction.atomic():
        work.request_history(repository)
        work.request_closed_paths(repository)
        work.request_sync_of_issues(repository)
        work.request_issues(repository)
        SyncState.objects.filter(pk=repository.pk).update(finished_at=timezone.now())
