"""When a channel's daily digest is due."""

from datetime import UTC, date, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from reviewhub.pulls.models import SlackChannel, SlackMessage
from reviewhub.workflow.slack import notices

# After downtime, yesterday's digest is still worth sending if it is no later than this.
GRACE = timedelta(hours=3)
BEFORE_THE_FIRST_SYNC = "The repository was still being read, so the counts would have been wrong."

_DAY = timedelta(days=1)


def next_after(channel: SlackChannel, moment: datetime) -> datetime:
    """Never on a day that has had its digest, whatever the time is changed to."""
    day = _last_day_due(channel, moment)
    return _time_on(channel, max(day, channel.last_digest_day or day) + _DAY)


def queue_due() -> None:
    for channel in SlackChannel.objects.filter(next_digest_at__lte=timezone.now()).select_related(
        "repository"
    ):
        queue_for(channel)


@transaction.atomic
def queue_for(channel: SlackChannel) -> None:
    now = timezone.now()
    day = _last_day_due(channel, now)
    unchanged = SlackChannel.objects.filter(pk=channel.pk, next_digest_at=channel.next_digest_at)
    if not unchanged.update(last_digest_day=day, next_digest_at=_time_on(channel, day + _DAY)):
        return  # another scheduler was quicker
    if day != now.astimezone(channel.zone).date() and now > _time_on(channel, day) + GRACE:
        return
    if notices.is_read_through(channel.repository):
        notices.queue([channel], SlackMessage.Kind.DIGEST)
    else:
        dropped = SlackMessage.State.DROPPED
        channel.messages.create(kind=SlackMessage.Kind.DIGEST, state=dropped, reason=BEFORE_THE_FIRST_SYNC)


def _last_day_due(channel: SlackChannel, moment: datetime) -> date:
    day = moment.astimezone(channel.zone).date()
    while _time_on(channel, day) > moment:
        day -= _DAY
    return day


def _time_on(channel: SlackChannel, day: date) -> datetime:
    """A time that the clocks skip comes an hour later, and one that they repeat comes the first time."""
    return datetime.combine(day, channel.digest_time, channel.zone).astimezone(UTC)
