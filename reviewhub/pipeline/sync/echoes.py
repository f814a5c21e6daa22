"""Recognises our own writes when GitHub tells them back, so that none becomes a second event.

This is also how a write whose reply was lost is found to have arrived. It needs the topic's lock.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction

from reviewhub.analysis.fingerprints import digest
from reviewhub.clients.github.values import Account, Discussion, RemoteEvent
from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, Event, PullRequest, Repository, Review, Topic, Upkeep, Write
from reviewhub.pulls.models.topics import lock

Kind, Verdict = Event.Kind, Review.Verdict

STATUS_MARKER = "<!-- reviewhub:status -->"
LAG = timedelta(minutes=1)  # How far the timeline's times may be from those of GitHub's replies.


@dataclass(frozen=True)
class _Item:
    """Something on GitHub that may be an echo."""

    id: str
    author: Account | None
    at: datetime
    keys: Sequence[str]

    def echoes(self, write: Write) -> bool:
        is_by_writer = self.author is not None and self.author.id == write.account_id
        return (
            is_by_writer and write.echo_key in self.keys and write.echo_after <= self.at <= write.echo_before
        )


def key(kind: str, detail: str = "") -> str:
    """GitHub may change the white space of a text, and the letter case of a name."""
    return digest(str(kind), detail.lower().split())


def review_key(verdict: str, body: str) -> str:
    return key(Kind.REVIEWED, f"{verdict} {body}")


def without_echoes(pull: PullRequest, discussion: Discussion) -> Discussion:
    """A review stays in, bound to its row by `github_id`."""
    writes = list(pull.writes.exclude(echo_key=""))
    if expected := [write for write in writes if not write.echo_id]:
        known = {*pull.past_echoes, *(write.echo_id for write in writes)}
        known.update(pull.events.values_list("github_id", flat=True))
        known.update(pull.reviews.values_list("github_id", flat=True))
        _match(expected, [item for item in _items(discussion) if item.id not in known])
    ours = {*pull.past_echoes, *(write.echo_id for write in writes), *_status_comments(pull, discussion)}
    return replace(discussion, events=[event for event in discussion.events if event.id not in ours])


@transaction.atomic
def settle(topic: Topic, events: Sequence[RemoteEvent]) -> None:
    """From a timeline that is read only for this, and not stored."""
    writes = list(lock(topic).writes.exclude(echo_key=""))
    known = {write.echo_id for write in writes}
    unknown = _items(Discussion(reviews=(), events=[event for event in events if event.id not in known]))
    _match([write for write in writes if not write.echo_id], list(unknown))


def confirm(write: Write, echo_id: str, at: datetime | None) -> None:
    """It has arrived, as a reply or an echo shows. `at` is by GitHub's clock."""
    write.is_made, write.echo_id = True, echo_id or write.echo_id
    # A write that changed nothing has no echo, and must not take a later deed for one.
    write.echo_before = at + LAG if at else write.echo_before
    write.save()
    if write.delivery is None:
        return
    event = write.delivery.event
    is_review = event.kind in (Kind.REVIEWED, Kind.MARKED_READY)
    if is_review and not Review.objects.filter(pull=write.pull_id, github_id=write.echo_id).exists():
        Review.objects.filter(events=event).update(github_id=write.echo_id)
    if write.is_last:
        Delivery.objects.filter(writes=write).update(state=Delivery.State.SENT, reason="", sent_at=at)


def _match(expected: Sequence[Write], unknown: Sequence[_Item]) -> None:
    """One to one, the oldest first: the same thing may rightly be said twice."""
    left = sorted(unknown, key=lambda item: item.at)
    for write in expected:
        if echo := next((item for item in left if item.echoes(write)), None):
            left.remove(echo)
            confirm(write, echo.id, echo.at)


def _items(discussion: Discussion) -> Iterator[_Item]:
    for event in discussion.events:
        yield _Item(event.id, event.actor, event.at, [key(event.kind, _detail(event))])
    for review in discussion.reviews:
        is_dismissed = review.verdict == Verdict.DISMISSED
        verdicts = [Verdict.APPROVE, Verdict.REQUEST_CHANGES] if is_dismissed else [review.verdict]
        yield _Item(review.id, review.author, review.at, [review_key(each, review.body) for each in verdicts])


def _detail(event: RemoteEvent) -> str:
    """For a comment in a thread this is its path, so it matches none of ours."""
    return event.review_id or (event.person.login if event.person else event.subject or event.text)


def _status_comments(pull: PullRequest, discussion: Discussion) -> set[str]:
    """Anyone can write the marker, so it counts only in a comment of ours. A deleted one is made again."""
    marked = [event for event in discussion.events if event.text.startswith(STATUS_MARKER)]
    is_wanted = pull.is_open and pull.repository.status_report == Repository.StatusReport.COMMENT
    upkeep = Upkeep.objects.filter(pull=pull).first() if marked or is_wanted else None
    if upkeep is None:
        return set()
    ours = {event.id for event in marked if event.actor and event.actor.id in upkeep.commenter_ids}
    if is_wanted and upkeep.report_id and not (ours or upkeep.report_problem):
        Upkeep.objects.filter(pull=pull).update(report_digest="")
        work.request_upkeep(pull)
    return ours
