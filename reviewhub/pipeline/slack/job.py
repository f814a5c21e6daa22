"""Sends a webhook's messages. It has one job, so they go in order however many workers there are."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.clients import slack
from reviewhub.clients.slack import Outlook, SlackError
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline.slack import batches
from reviewhub.pulls import work
from reviewhub.pulls.models import SlackMessage, SlackWebhook
from reviewhub.pulls.models.slack import SlackMessageQuerySet
from reviewhub.workflow.slack import addresses

State = SlackMessage.State

GAP = timedelta(seconds=1)  # Slack's limit.
MOST_A_MINUTE = 10  # Ours, for the channel's readers. What has to wait is gathered.
RETRY_SECONDS = (10, 60, 300, 900, 1_800)
KEPT_FOR = timedelta(days=30)
WORKER_STOPPED = "The worker stopped while it was sending this."


@work.POST_TO_SLACK.handles
def post(webhook_id: int) -> None:
    """One request a run, so that other channels get their turn."""
    webhook, messages = SlackWebhook.objects.filter(pk=webhook_id).first(), _messages_of(webhook_id)
    messages.filter(state=State.SENDING).update(state=State.UNSURE, reason=WORKER_STOPPED)
    oldest = messages.waiting().select_related("channel__repository__roster").first()
    if webhook is None or oldest is None:
        return
    if reason := "The demo sends nothing." if settings.DEMO else addresses.why_dead(webhook):
        messages.waiting().update(state=State.FAILED, reason=reason)
        return
    if webhook.free_at <= timezone.now() and (batch := batches.next_for(oldest.channel)):
        _send(webhook, batch)
    if messages.waiting().exists():
        raise RunAgain(timezone.now() if webhook.problem else webhook.free_at)


@work.POST_TO_SLACK.on_give_up
def give_up(webhook_id: int, reason: str) -> None:
    messages = _messages_of(webhook_id)
    messages.filter(state=State.SENDING).update(state=State.UNSURE, reason=reason)
    messages.waiting().update(state=State.FAILED, reason=reason)


def forget_old_messages() -> None:
    SlackMessage.objects.filter(queued_at__lt=timezone.now() - KEPT_FOR).delete()


def _send(webhook: SlackWebhook, batch: Sequence[SlackMessage]) -> None:
    message = batches.worded(batch)
    with transaction.atomic():
        # Noted first, so that a crash can cause neither a second copy nor a request too soon.
        webhook.recent = [*webhook.recent, timezone.now().timestamp()][-MOST_A_MINUTE:]
        _rest(webhook, slack.TIMEOUT_SECONDS)
        _mark(batch, State.SENDING)
    try:
        slack.send(addresses.url_of(webhook), message)
    except SlackError as error:
        _rest(webhook, _note(error, webhook, batch))
    else:
        _mark(batch, State.SENT, f"In one message with {len(batch) - 1:,} others." if len(batch) > 1 else "")
        _rest(webhook)


def _note(error: SlackError, webhook: SlackWebhook, batch: Sequence[SlackMessage]) -> int:
    """Returns the seconds to wait before the next request."""
    reason, failures = str(error), batch[0].failures
    if error.outlook == Outlook.LIMITED:
        _mark(batch, State.WAITING, reason)
        return error.retry_after
    if error.outlook == Outlook.PASSING and failures < len(RETRY_SECONDS):
        _mark(batch, State.WAITING, f"{reason} It will be tried again.", failures=failures + 1)
        return RETRY_SECONDS[failures]
    _mark(batch, State.UNSURE if error.outlook == Outlook.UNSURE else State.FAILED, reason)
    if error.outlook == Outlook.DEAD_WEBHOOK:
        webhook.problem = reason
        SlackWebhook.objects.filter(pk=webhook.pk).update(problem=reason)
    return 0


def _rest(webhook: SlackWebhook, seconds: int = 0) -> None:
    webhook.free_at = timezone.now() + max(timedelta(seconds=seconds), GAP)
    if len(webhook.recent) == MOST_A_MINUTE:
        webhook.free_at = max(webhook.free_at, datetime.fromtimestamp(webhook.recent[0] + 60, UTC))
    # Not `save`: an admin may have removed it meanwhile.
    SlackWebhook.objects.filter(pk=webhook.pk).update(free_at=webhook.free_at, recent=webhook.recent)


def _mark(batch: Sequence[SlackMessage], state: State, reason: str = "", **columns: Any) -> None:
    SlackMessage.objects.filter(pk__in=[each.pk for each in batch]).update(
        state=state, reason=reason, **columns
    )


def _messages_of(webhook_id: int) -> SlackMessageQuerySet:
    return SlackMessage.objects.filter(channel__webhook=webhook_id)
