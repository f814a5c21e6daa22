"""Makes one write. GitHub has no idempotency keys, so a write is in doubt until a reply or an echo comes."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from reviewhub.clients.github.errors import GitHubError, Rejected
from reviewhub.clients.github.writer import Receipt
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline.deliver import pace
from reviewhub.pipeline.deliver.steps import NotToBeSent, Step, TopicLine
from reviewhub.pipeline.sync import echoes
from reviewhub.pulls.models import Delivery, Topic, Write
from reviewhub.pulls.models.topics import lock
from reviewhub.workflow.outbox import WRITING_WAS_OFF

# GitHub gives up on a request after ten seconds, so by then it has taken effect or never will.
SETTLING = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=10)
MOST_TRIES = 150  # About a day of them.
LARGEST_SKEW = timedelta(hours=1)  # Between GitHub's clock and ours.


def let_settle(doubts: Iterable[Write]) -> None:
    """A look that came too soon could miss a write that is still on its way."""
    ends = [
        write.tried_at + pace.doubled(SETTLING, LONGEST_WAIT, max(write.tries - 1, 0)) for write in doubts
    ]
    if ends and max(ends) > timezone.now():
        raise RunAgain(max(ends))


def make(line: TopicLine, step: Step, delivery: Delivery | None = None, *, is_last: bool = False) -> Receipt:
    """Without a delivery, it is upkeep."""
    account_id = step.speaker.github_id if step.speaker else line.account.id
    known_until = line.known_until
    with pace.turn(step.speaker, is_upkeep=delivery is None):
        write = _note(line.topic, step, delivery, account_id, is_last=is_last, after=known_until)
        row = Write.objects.filter(pk=write.pk, is_made=False)
        try:
            receipt = step.send()
        except GitHubError as error:
            if isinstance(error, Rejected) and error.said and write.tries == 1:
                row.delete()  # a plain no leaves no doubt
            elif write.tries >= MOST_TRIES:
                row.update(tries=1, tried_at=timezone.now())
                raise Rejected(
                    f"It failed {MOST_TRIES} times, while GitHub could be read. {error}"
                ) from error
            row.update(tried_at=timezone.now())
            raise
        _confirm(write, receipt)
    return receipt


@transaction.atomic
def _note(
    topic: Topic,
    step: Step,
    delivery: Delivery | None,
    account_id: int | None,
    *,
    is_last: bool,
    after: datetime,
) -> Write:
    topic, now = lock(topic), timezone.now()
    if not topic.repository.writes:  # the last moment to notice
        raise NotToBeSent(WRITING_WAS_OFF)
    earlier = topic.writes.filter(delivery=delivery, step=step.name)
    write = earlier.filter(is_made=False).first()
    if write is None and delivery and earlier.exists():
        raise RunAgain  # a sync has seen it arrive since we looked
    if write is None:
        write = Write(delivery=delivery, step=step.name, baseline=step.baseline, echo_after=after)
        write.topic = topic
    write.is_last, write.account_id, write.echo_key = is_last, account_id, step.echo
    write.tries, write.tried_at, write.echo_before = write.tries + 1, now, now + LARGEST_SKEW
    write.save()
    return write


@transaction.atomic
def _confirm(write: Write, receipt: Receipt) -> None:
    lock(write.topic)
    if write.delivery_id or write.echo_key:
        write.refresh_from_db()
        echoes.confirm(write, receipt.node_id if write.echo_key else "", receipt.at)
    else:
        write.delete()
