"""Why a message that has been waiting is no longer worth sending."""

from datetime import timedelta

from django.utils import timezone

from reviewers.models import Nomination
from reviewhub.pipeline.slack.notices import topic_of
from reviewhub.pulls.models import Event, SlackChannel, SlackMessage, Stage
from reviewhub.workflow.candidates import Candidacy

Feed = SlackChannel.Feed
Kind = SlackMessage.Kind

LONGEST_WAIT_HOURS = 12
REPLACED = "A later message has replaced it."

_FEEDS = {
    Kind.DIGEST: Feed.DIGEST,
    Kind.READY: Feed.READY,
    Kind.EXPEDITED: Feed.EXPEDITES,
    **dict.fromkeys((Kind.NOMINATED, Kind.SECONDED, Kind.CONFIRMED), Feed.NOMINATIONS),
}


def why_drop(message: SlackMessage) -> str | None:
    if message.queued_at < timezone.now() - timedelta(hours=LONGEST_WAIT_HOURS):
        return f"It could not be sent within {LONGEST_WAIT_HOURS} hours. {message.reason}".strip()
    if not _is_wanted(message):
        return "The channel no longer takes these."
    if message.nomination:
        return _why_nomination_is_past(message, message.nomination)
    if message.event:
        return _why_event_is_past(message, message.event)
    later = message.channel.messages.filter(kind=Kind.DIGEST, pk__gt=message.pk)
    return REPLACED if message.kind == Kind.DIGEST and later.exists() else None


def _is_wanted(message: SlackMessage) -> bool:
    channel = message.channel
    if message.escalation:
        return Feed.QUESTIONS in channel.feeds or message.escalation.sig in channel.sigs.all()
    return message.kind == Kind.TEST or _FEEDS[Kind(message.kind)] in channel.feeds


def _why_event_is_past(message: SlackMessage, event: Event) -> str | None:
    topic = topic_of(event)
    if not topic.is_open:
        return f"{topic} is no longer open."
    if message.escalation:
        return "The question has been answered or withdrawn." if message.escalation.outcome_id else None
    if message.kind == Kind.READY:
        is_ready = event.pull and event.pull.stage == Stage.READY_FOR_COMMITTER
        return None if is_ready else f"{topic} is no longer ready for a committer."
    expedite = getattr(topic, "expedite", None)
    if expedite is None or not expedite.is_in_force:
        return f"{topic} is no longer expedited."
    return None if expedite.event_id == event.pk else REPLACED


def _why_nomination_is_past(message: SlackMessage, nomination: Nomination) -> str | None:
    if nomination.roster_id != message.channel.repository.roster_id:
        return "The repository has another roster now."
    if nomination.state == Nomination.State.CONFIRMED:
        return REPLACED if message.kind == Kind.NOMINATED else None
    standing = Candidacy(nomination.roster).standing_of(nomination)
    if message.kind == Kind.SECONDED or standing.obstacle:
        return standing.why_not_confirm
    if standing.support.is_complete:
        return REPLACED
    return None if standing.support.counted else "Nobody supports the nomination now."
