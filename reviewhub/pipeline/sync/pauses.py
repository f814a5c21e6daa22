"""A rate limit is on the credential, so passes and refreshes of every repository wait for it together."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from reviewhub.clients.github.errors import RateLimited
from reviewhub.jobs.kinds import JobFailed, RunAgain
from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, SyncState

FIRST_PAUSE = timedelta(minutes=1)
MOST_PAUSES = 7


@contextmanager
def respected(state: SyncState) -> Iterator[None]:
    """Around a job's calls to GitHub. Calling on during a limit risks a ban."""
    if state.repository.is_on_github:
        _wait_for_the_other_group()
    try:
        yield
    except RateLimited as limit:
        raise _pause(state, limit) from limit


def _wait_for_the_other_group() -> None:
    paused = Job.objects.filter(
        group__in=[work.GITHUB_GROUP, work.REFRESH_GROUP], pauses_group=True, run_after__gt=timezone.now()
    )
    if until := paused.aggregate(end=Max("run_after"))["end"]:
        raise RunAgain(until, pause_group=True)


def _pause(state: SyncState, limit: RateLimited) -> RunAgain | JobFailed:
    if state.pauses_in_a_row >= MOST_PAUSES:
        return JobFailed(
            "GitHub's rate limit does not lift. Is another program using this token?", is_permanent=True
        )
    now = timezone.now()
    until = limit.until if limit.until and limit.until > now else now + FIRST_PAUSE * 2**state.pauses_in_a_row
    SyncState.objects.filter(pk=state.pk).update(pauses_in_a_row=state.pauses_in_a_row + 1)
    # That is now the reason why nothing is read. An older one that still holds is met again afterwards.
    SyncState.objects.filter(repository__source=Repository.Source.GITHUB).update(paused_until=until, error="")
    return RunAgain(until, pause_group=True)
