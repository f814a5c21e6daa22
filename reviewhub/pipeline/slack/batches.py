"""Chooses what a webhook says next: its oldest message, or a burst of notices as one."""

from collections.abc import Sequence
from itertools import takewhile

from django.conf import settings
from django.urls import reverse

from reviewhub.clients.slack import Message
from reviewhub.pipeline.slack import digest, nominations, notices
from reviewhub.pipeline.slack.dropping import REPLACED, why_drop
from reviewhub.pipeline.slack.links import Links
from reviewhub.pulls.models import SlackChannel, SlackMessage
from reviewhub.workflow.candidates import Candidacy

Kind = SlackMessage.Kind

SMALLEST_BURST = 4
LARGEST_BURST = 1_000


def next_for(channel: SlackChannel) -> list[SlackMessage]:
    """Drops what is untrue or old on the way, which may leave nothing."""
    waiting = list(
        channel.messages.waiting()
        .select_related("escalation__sig", "event__actor", "event__person", "event__review")
        .select_related("event__issue", "event__pull__expedite")
        .defer("event__issue__body", "event__pull__body", "event__pull__paths")[:LARGEST_BURST]
    )
    run = list(takewhile(lambda message: message.event, waiting)) or waiting[:1]
    latest = {_subject(message): message for message in run}
    kept: list[SlackMessage] = []
    dropped: list[SlackMessage] = []
    for message in run:
        if reason := why_drop(message) if latest[_subject(message)] is message else REPLACED:
            message.state, message.reason = SlackMessage.State.DROPPED, reason
        (dropped if reason else kept).append(message)
    SlackMessage.objects.bulk_update(dropped, ["state", "reason"], batch_size=200)
    return kept if len(kept) >= SMALLEST_BURST else kept[:1]


def worded(batch: Sequence[SlackMessage]) -> Message:
    first = batch[0]
    kind, repository = Kind(first.kind), first.channel.repository
    links = Links(repository, settings.PUBLIC_URL)
    if len(batch) > 1:
        return notices.gathered([(Kind(each.kind), each.event) for each in batch if each.event], links)
    if first.event:
        return notices.one(kind, first.event, links)
    if nomination := first.nomination:
        evidence = Candidacy(nomination.roster).evidence_for(nomination)
        url = links.url(reverse("nomination", args=[repository.full_name, nomination.pk]))
        return nominations.notice(kind, str(nomination.candidate), nomination.stated_case, evidence, url)
    return digest.today(links, first.channel.zone) if kind == Kind.DIGEST else notices.test(links)


def _subject(message: SlackMessage) -> tuple[str, int | None, int | None]:
    """Of two messages on one subject, the later says all."""
    return message.kind, message.event.pull_id if message.event else None, message.escalation_id
