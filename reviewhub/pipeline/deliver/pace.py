"""Keeps all workers together inside GitHub's limits. Nothing sleeps: a job that must wait runs again."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.clients.github.errors import RateLimited, Unavailable
from reviewhub.jobs.kinds import RunAgain
from reviewhub.jobs.models import Job
from reviewhub.pulls import work
from reviewhub.pulls.models import WritePace

GAP = timedelta(seconds=1)
MOST_WRITES = {GAP: 1, timedelta(minutes=1): 80, timedelta(hours=1): 500}
# Upkeep stops well short of the hour's allowance, and leaves the rest to people.
MOST_BEFORE_UPKEEP = MOST_WRITES | {timedelta(hours=1): 200}

# The first pause, and the longest that doubling leads to.
AFTER_RATE_LIMIT = timedelta(minutes=1), timedelta(hours=1)
AFTER_FAILURE = timedelta(seconds=2), timedelta(minutes=1)


def wait_for_turn(*, is_upkeep: bool = False) -> None:
    """Before the reads that prepare a write, which would otherwise be stale by its turn."""
    _wait(WritePace.objects.filter(pk=WritePace.EVERYONE).first() or WritePace(), is_upkeep=is_upkeep)


@contextmanager
def turn(speaker: Person | None, *, is_upkeep: bool) -> Iterator[None]:
    """Around one write. A limit on a person's own token holds up nobody else."""
    holders = [WritePace.EVERYONE, *([speaker.pk] if speaker else [])]
    pauses = WritePace.objects.filter(pk__in=holders[1:], paused_until__gt=timezone.now())
    if pause := pauses.first():
        raise RunAgain(pause.paused_until)
    began = _take_turn(is_upkeep=is_upkeep)
    try:
        yield
    except RateLimited as limit:
        raise _pause(holders[-1], AFTER_RATE_LIMIT, limit.until) from limit
    finally:
        _end_turn(began)
    WritePace.objects.filter(pk__in=holders, setbacks__gt=0).update(setbacks=0)


@contextmanager
def patience() -> Iterator[None]:
    """Around a job. What may pass is waited out, however long it takes, and uses up no attempts."""
    try:
        yield
    except RateLimited as limit:
        raise _pause(WritePace.EVERYONE, AFTER_RATE_LIMIT, limit.until) from limit
    except Unavailable as error:
        raise _pause(WritePace.EVERYONE, AFTER_FAILURE) from error


def doubled(first: timedelta, longest: timedelta, times: int) -> timedelta:
    return min(first * (1 << min(times, 20)), longest)


def _wait(pace: WritePace, *, is_upkeep: bool) -> None:
    now = timezone.now()
    ends = [
        datetime.fromtimestamp(pace.recent[-most], UTC) + period
        for period, most in (MOST_BEFORE_UPKEEP if is_upkeep else MOST_WRITES).items()
        if len(pace.recent) >= most
    ]
    if (free_at := max([pace.paused_until or now, *ends])) > now:
        raise RunAgain(free_at, pause_group=True)
    peoples = Job.objects.unfinished().filter(kind__in=[work.DELIVER.name, work.DELIVER_FOR_ISSUE.name])
    if is_upkeep and peoples.filter(run_after__lte=now).exists():
        raise RunAgain(now + GAP, pause_group=True)


@transaction.atomic
def _take_turn(*, is_upkeep: bool) -> float:
    pace = _locked(WritePace.EVERYONE)
    _wait(pace, is_upkeep=is_upkeep)
    now = timezone.now()
    pace.recent = [*(at for at in pace.recent if at > (now - max(MOST_WRITES)).timestamp()), now.timestamp()]
    pace.save(update_fields=["recent"])
    return now.timestamp()


@transaction.atomic
def _end_turn(began: float) -> None:
    """A write counts from its end, since GitHub may have got it at any moment until then."""
    pace = _locked(WritePace.EVERYONE)
    pace.recent = sorted([*(at for at in pace.recent if at != began), timezone.now().timestamp()])
    pace.save(update_fields=["recent"])


@transaction.atomic
def _pause(holder: int, lengths: tuple[timedelta, timedelta], until: datetime | None = None) -> RunAgain:
    pace, now = _locked(holder), timezone.now()
    if until is None or until <= now:
        until = now + doubled(*lengths, pace.setbacks)
    pace.paused_until = max(until, pace.paused_until or until)
    pace.setbacks = min(pace.setbacks + 1, 100)
    pace.save(update_fields=["paused_until", "setbacks"])
    return RunAgain(pace.paused_until, pause_group=holder == WritePace.EVERYONE)


def _locked(holder: int) -> WritePace:
    return WritePace.objects.select_for_update().get_or_create(pk=holder)[0]
