"""Checks of one repository, from what is stored."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.timesince import timesince

from reviewhub.analysis.wording import count, in_words
from reviewhub.clients.github.allowances import Quota
from reviewhub.operations.health.results import Result
from reviewhub.pipeline import access
from reviewhub.pulls.models import Analysis, Checkup, Delivery, Repository
from reviewhub.pulls.progress import Progress

LOW_QUOTA = 0.1
SYNC_GRACE = timedelta(minutes=30)
RECENT = timedelta(days=7)


def results_for(repository: Repository, checkup: Checkup | None) -> Iterator[Result]:
    yield _last_sync(repository)
    if failed := repository.pulls.open().filter(analysis=Analysis.FAILED).count():
        remedy = "Search the queue for `is:analysis_failed`. Each page gives the reason."
        yield Result.warning("Analyses", f"{count(failed, 'open pull request')} could not be read.", remedy)
    if repository.is_on_github:
        yield from _of_checkup(repository, checkup)
    refused = Delivery.objects.filter(state=Delivery.State.REFUSED, event__repository=repository)
    if number := refused.filter(event__at__gt=timezone.now() - RECENT).count():
        found = f"GitHub has refused {count(number, 'write')} in the last week."
        yield Result.warning("Writes", found, "The repository's settings page gives the reasons.")
    for channel in repository.slack_channels.exclude(webhook__problem="").select_related("webhook"):
        found = f"{channel} is not working. {channel.webhook.problem}"
        yield Result.warning("Slack", found, "Mend it in the repository's settings, under Slack.")


def _last_sync(repository: Repository) -> Result:
    progress = Progress.of(repository)
    if progress.error:
        return Result.failure("Last sync", progress.error, f"Then run `reviewhub sync {repository}`.")
    if progress.paused_until:
        return Result.warning("Last sync", f"{progress}.", "Wait. A token or an App raises the limit.")
    remedy = "Check that the workers and the schedule run."
    if progress.finished_at is None:
        if progress.stored:
            return Result.ok("Last sync", f"The first is under way. {progress}.")
        return Result.warning("Last sync", "Nothing has been read yet.", remedy)
    found = f"It finished {_ago(progress.finished_at)}."
    if timezone.now() - progress.finished_at > timedelta(seconds=settings.SYNC_SECONDS) + SYNC_GRACE:
        return Result.warning("Last sync", found, remedy)
    return Result.ok("Last sync", found)


def _of_checkup(repository: Repository, checkup: Checkup | None) -> Iterator[Result]:
    if checkup is None:
        yield Result.warning("GitHub", "It has not been asked yet.", "Choose Ask GitHub again.")
    elif checkup.error:
        yield Result.failure("GitHub", checkup.error, "A token or an App can be set under Admin, GitHub.")
    else:
        quotas = [Quota(**quota) for quota in checkup.quotas]
        if all(quota.remaining for quota in quotas):  # Or else nothing could be tried.
            yield _permissions(repository, checkup)
        yield _quota(quotas, checkup.at)


def _permissions(repository: Repository, checkup: Checkup) -> Result:
    subject, holder = "Permissions", "the App" if access.is_app() else "the token"
    if not access.has_credential():
        found = "With no token or App, reviews and checks cannot be read."
        return Result.warning(subject, found, "Set one under Admin, GitHub, or in GITHUB_TOKEN.")
    if checkup.unreadable:
        found = f"{in_words(checkup.unreadable)} cannot be read."
        return Result.failure(subject, found, f"Give {holder} read access to them.")
    if repository.writes and checkup.unwritable:
        found = f"Writing is on, but {in_words(checkup.unwritable)} cannot be written."
        right = "write access to them" if access.is_app() else "an account with the Triage role or more"
        return Result.failure(subject, found, f"Give {holder} {right}, or switch writing off.")
    return Result.ok(subject, "All that ReviewHub needs can be read.")


def _quota(quotas: list[Quota], at: datetime) -> Result:
    if not quotas:
        return Result.ok("Quota", "This server sets no limit.")
    left = in_words([f"{each.remaining:,} of {each.limit:,} for {each.api}" for each in quotas])
    found = f"{left} were left {_ago(at)}."
    if low := [each for each in quotas if each.remaining < LOW_QUOTA * each.limit]:
        renewal = datetime.fromtimestamp(max(each.resets_at for each in low), UTC)
        remedy = f"It is renewed at {renewal:%H:%M} UTC. An App has a quota that it shares with nobody."
        return Result.warning("Quota", found, remedy)
    return Result.ok("Quota", found)


def _ago(moment: datetime) -> str:
    return "just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment)} ago"
