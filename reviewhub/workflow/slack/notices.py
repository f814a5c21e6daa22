"""Queues a notice in the transaction of what it tells, so that neither can exist without the other."""

from collections.abc import Iterable

from django.db.models import Model

from reviewers.models import Nomination
from reviewhub.pulls import work
from reviewhub.pulls.models import Escalation, Event, Repository, SlackChannel, SlackMessage, SyncState
from reviewhub.workflow.slack import addresses

Feed = SlackChannel.Feed
Kind = SlackMessage.Kind


def of_expedite(event: Event) -> None:
    queue(_taking(Feed.EXPEDITES, event.repository.slack_channels.all()), Kind.EXPEDITED, event=event)


def of_question(escalation: Escalation) -> None:
    """For the SIG's own channels. With none that works, or for one committer, it goes to the fallback."""
    channels = escalation.question.repository.slack_channels.select_related("webhook")
    chosen = list(channels.filter(sigs=escalation.sig)) if escalation.sig else []
    if all(addresses.why_dead(channel.webhook) for channel in chosen):
        chosen += _taking(Feed.QUESTIONS, channels)
    queue(chosen, Kind.QUESTION, event=escalation.question, escalation=escalation)


def of_nomination(nomination: Nomination, kind: Kind) -> None:
    """Once for each kind, in every repository that shares the roster. The caller holds the roster's lock."""
    told = SlackMessage.objects.filter(nomination=nomination, kind=kind).exclude(
        state=SlackMessage.State.DROPPED
    )
    channels = SlackChannel.objects.filter(repository__roster=nomination.roster_id)
    untold = channels.exclude(webhook__in=told.values("channel__webhook"))
    queue(_taking(Feed.NOMINATIONS, untold), kind, nomination=nomination)


def queue(channels: Iterable[SlackChannel], kind: Kind, **about: Model) -> None:
    """Once for each webhook. They are taken in one order, so that two actions cannot deadlock."""
    for webhook_id, channel in sorted({each.webhook_id: each for each in channels}.items()):
        channel.messages.create(kind=kind, **about)
        work.request_slack(webhook_id)


def is_read_through(repository: Repository) -> bool:
    """False during a first sync, and while all is read again because a token has come or gone."""
    state = SyncState.objects.filter(repository=repository).exclude(finished_at=None).first()
    return state is not None and (state.watermark is not None or not repository.is_on_github)


def _taking(feed: Feed, channels: Iterable[SlackChannel]) -> list[SlackChannel]:
    return [channel for channel in channels if feed in channel.feeds]
