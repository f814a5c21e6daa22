"""Keeps what people did here from being undone by a source that has not heard of it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from reviewhub.pulls.models import (
    Delivery,
    Event,
    Issue,
    Label,
    Origin,
    PullRequest,
    Repository,
    Review,
    Topic,
)
from reviewhub.pulls.models.topics import head_of

Kind = Event.Kind

LABELLINGS = (Kind.LABELED, Kind.UNLABELED)
CLOSINGS = (Kind.CLOSED, Kind.CLOSED_AS_DUPLICATE, Kind.REOPENED)
ASSIGNINGS = (Kind.ASSIGNED, Kind.UNASSIGNED)
ASSIGNEE_CHANGES = (Kind.ASSIGNEE_ADDED, Kind.ASSIGNEE_REMOVED)
REVIEWINGS = (Kind.REVIEWED, Kind.MARKED_READY)
# These change facts that are GitHub's, before GitHub has agreed.
SHOWN_AT_ONCE = frozenset({*LABELLINGS, *CLOSINGS, *ASSIGNEE_CHANGES, Kind.UNASSIGNED})

_FINAL_STATES = (PullRequest.State.MERGED, Issue.State.GONE)
_ROUNDING = timedelta(seconds=2)  # GitHub tells whole seconds, and replies a moment after it has acted.


def set_labels(topic: Topic, from_source: Iterable[str]) -> None:
    names = {name.lower(): name for name in from_source}
    for name, event in {event.subject.lower(): event for event in unrefused(topic, LABELLINGS)}.items():
        if is_unheard(event, topic) and event.kind == Kind.LABELED:
            names.setdefault(name, event.subject)
        elif is_unheard(event, topic):
            names.pop(name, None)
    topic.labels.set(labels_named(topic.repository, names.values()))


def labels_named(repository: Repository, names: Iterable[str]) -> list[Label]:
    return [repository.labels.get_or_create(name=name[:200])[0] for name in names]


def set_assignees(issue: Issue, from_source: Iterable[int]) -> None:
    ids = set(from_source)
    for person_id, event in {event.person_id: event for event in unrefused(issue, ASSIGNEE_CHANGES)}.items():
        if person_id and is_unheard(event, issue):
            (ids.add if event.kind == Kind.ASSIGNEE_ADDED else ids.discard)(person_id)
    issue.assignees.set(ids)


def correct_state(topic: Topic) -> None:
    """For a state fresh from the source. Where there is nobody to tell, a new push reopens a duplicate."""
    event = last_closing_or_reopening(topic)
    if event is None or topic.state in _FINAL_STATES or not is_unheard(event, topic):
        return
    is_on_github = topic.repository.is_on_github
    if event.kind == Kind.REOPENED and is_on_github:
        _set_state(topic, closed_at=None)
    elif event.kind == Kind.CLOSED_AS_DUPLICATE and (is_on_github or event.head == head_of(topic)):
        _set_state(topic, closed_at=event.at)


def last_closing_or_reopening(topic: Topic) -> Event | None:
    """One that will never reach GitHub has not happened."""
    void = (Delivery.State.REFUSED, Delivery.State.KEPT)
    events = topic.events.filter(kind__in=CLOSINGS).exclude(delivery__state__in=void)
    return events.select_related("delivery").last()


def later_on_same_matter(event: Event) -> QuerySet[Event]:
    """What has been done since to the same label, assignee, request, verdict or state."""
    later = Event.objects.filter(pull=event.pull_id, issue=event.issue_id, pk__gt=event.pk, at__gte=event.at)
    if event.kind in LABELLINGS:
        return later.filter(kind__in=LABELLINGS, subject__iexact=event.subject)
    if event.kind in ASSIGNINGS:
        return later.filter(kind__in=ASSIGNINGS, person=event.person_id)
    if event.kind in ASSIGNEE_CHANGES:
        return later.filter(kind__in=ASSIGNEE_CHANGES, person=event.person_id)
    if event.kind in CLOSINGS:
        return later.filter(kind__in=CLOSINGS)
    if event.kind in REVIEWINGS and event.review and event.review.verdict != Review.Verdict.COMMENT:
        verdicts = Q(kind__in=REVIEWINGS, actor=event.actor_id) & ~Q(review__verdict=Review.Verdict.COMMENT)
        return later.filter(verdicts | Q(kind=Kind.REVIEW_DISMISSED, review=event.review))
    return later.none()


def show(topic: Topic, event: Event, *, as_done: bool) -> bool:
    """Show a label, an assignee or a closing as done, or as never done. False if it is not for it to say."""
    if later_on_same_matter(event).exclude(delivery__state=Delivery.State.REFUSED).exists():
        return False
    if event.kind in LABELLINGS:
        label = topic.repository.labels.get_or_create(name=event.subject)[0]
        (topic.labels.add if (event.kind == Kind.LABELED) == as_done else topic.labels.remove)(label)
        return True
    if event.kind in ASSIGNEE_CHANGES and event.person and isinstance(topic, Issue):
        is_assigned = (event.kind == Kind.ASSIGNEE_ADDED) == as_done
        (topic.assignees.add if is_assigned else topic.assignees.remove)(event.person)
        return True
    if event.kind in CLOSINGS and topic.state not in _FINAL_STATES:
        is_open = (event.kind == Kind.REOPENED) == as_done
        topic.save(update_fields=_set_state(topic, closed_at=None if is_open else event.at))
        return True
    return False


def unrefused(topic: Topic, kinds: Iterable[Event.Kind]) -> QuerySet[Event]:
    events = topic.events.filter(kind__in=kinds).exclude(delivery__state=Delivery.State.REFUSED)
    return events.select_related("delivery")


def is_unheard(event: Event, topic: Topic) -> bool:
    delivery: Delivery | None = getattr(event, "delivery", None)
    if delivery is None:  # On GitHub, it was sent so long ago that its delivery has been pruned.
        return event.origin == Origin.HERE and not topic.repository.is_on_github
    if delivery.sent_at:
        # It was read before our write, and stored after.
        return topic.updated_at + _ROUNDING < delivery.sent_at
    return event.origin == Origin.HERE and delivery.state in (Delivery.State.SENDING, Delivery.State.KEPT)


def _set_state(topic: Topic, *, closed_at: datetime | None) -> list[str]:
    """Returns the columns that it has set."""
    topic.state, topic.closed_at = topic.State.CLOSED if closed_at else topic.State.OPEN, closed_at
    if isinstance(topic, PullRequest):
        return ["state", "closed_at"]
    topic.closing_reason = Issue.ClosingReason.DUPLICATE if closed_at else ""
    return ["state", "closed_at", "closing_reason"]
