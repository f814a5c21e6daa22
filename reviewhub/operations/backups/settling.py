"""After a restore: whatever was still to be sent may have been sent since, so none of it goes again."""

from django.utils import timezone

from reviewhub.jobs import runner
from reviewhub.jobs.models import Job
from reviewhub.pulls.models import Delivery, Repository, SlackChannel, SlackMessage
from reviewhub.workflow.actions.deliveries import give_up
from reviewhub.workflow.slack import digests

REASON = "It was under way in the backup that ReviewHub was restored from, and may have arrived since."


def settle() -> int:
    """Returns how many writes and messages it has held back."""
    now = timezone.now()
    runner.release(set(Job.objects.filter(state=Job.State.RUNNING).values_list("worker", flat=True)))
    under_way = list(Delivery.objects.filter(state=Delivery.State.SENDING))
    for delivery in under_way:
        give_up(delivery, Delivery.State.KEPT, REASON)
    unsure = SlackMessage.objects.under_way().update(state=SlackMessage.State.UNSURE, reason=REASON)

    # The next sync finds all that has happened since. It is no news, and has had its answer.
    Repository.objects.exclude(auto_assigns_since=None).update(auto_assigns_since=now)
    SlackChannel.objects.exclude(hand_offs_since=None).update(hand_offs_since=now)
    for channel in SlackChannel.objects.filter(next_digest_at__lte=now):
        channel.next_digest_at = digests.next_after(channel, now)
        channel.save(update_fields=["next_digest_at"])
    return len(under_way) + unsure
