"""Keeps what people did here from being undone by a source that has not heard of it."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q, QuerySet

from reviewhub.pulls.models import Delivery, Event, Label, Origin, PullRequest, Review

Kind = Event.Kind

LABELLINGS = (Kind.LABELED, Kind.UNLABELED)
CLOSINGS = (Kind.CLOSED, Kind.CLOSED_AS_DUPLICATE, Kind.REOPENED)
ASSIGNINGS = (Kind.ASSIGNED, Kind.UNASSIGNED)
REVIEWINGS = (Kind.REVIEWED, Kind.MARKED_READY)
# These change facts that are GitHub's, before GitHub has agreed.
SHOWN_AT_ONCE = frozenset({*LABELLINGS, *CLOSINGS, Kind.UNASSIGNED})

_ROUNDING = timedelta(seconds=2)  # GitHub tells whole seconds, and replies a moment after it has acted.


def set_labels(pull: PullRequest, from_source: Iterable[str]) -> None:
    names = {name.lower(): name for name in from_source}
    events = pull.events.filter(kind__in=LABELLINGS).exclude(delivery__state=Delivery.State.REFUSED)
    for name, event in {event.subject.lower(): event for event in events.select_related("delivery")}.items():
        if _is_unheard(event, pull) and event.kind == Kind.LABELED:
            names.setdefault(name, event.subject)
        elif _is_unheard(event, pull):
            names.pop(name, None)
    pull.labels.set(
        [Label.objects.get_or_create(repository=pull.repository, name=n[:200])[0] for n in names.values()]
    )


def correct_state(pull: PullRequest) -> None:
    """For a state fresh from the source. Where there is nobody to tell, a new push reopens a duplicate."""
    event = last_closing_or_reopening(pull)
    if event is None or pull.state == PullRequest.State.MERGED or not _is_unheard(event, pull):
        return
    if event.kind == Kind.REOPENED and pull.repository.is_on_github:
        pull.state, pull.closed_at = PullRequest.State.OPEN, None
    elif event.kind == Kind.CLOSED_AS_DUPLICATE and (pull.repository.is_on_github or event.head == pull.head):
        pull.state, pull.closed_at = PullRequest.State.CLOSED, event.at


def last_closing_or_reopening(pull: PullRequest) -> Event | None:
    """One that will never reach GitHub has not happened."""
    void = (Delivery.State.REFUSED, Delivery.State.KEPT)
    events = pull.events.filter(kind__in=CLOSINGS).exclude(delivery__state__in=void)
    return events.select_related("delivery").last()


def later_on_same_matter(event: Event) -> QuerySet[Event]:
    """What has been done since to the same label, request, verdict or state."""
    later = Event.objects.filter(pull=event.pull_id, pk__gt=event.pk, at__gte=event.at)
    if event.kind in LABELLINGS:
        return later.filter(kind__in=LABELLINGS, subject__iexact=event.subject)
    if event.kind in ASSIGNINGS:
        return later.filter(kind__in=ASSIGNINGS, person=event.person_id)
    if event.kind in CLOSINGS:
        return later.filter(kind__in=CLOSINGS)
    if event.kind in REVIEWINGS and event.review and event.review.verdict != Review.Verdict.COMMENT:
        verdicts = Q(kind__in=REVIEWINGS, actor=event.actor_id) & ~Q(review__verdict=Review.Verdict.COMMENT)
        return later.filter(verdicts | Q(kind=Kind.REVIEW_DISMISSED, review=event.review))
    return later.none()


def show(pull: PullRequest, event: Event, *, as_done: bool) -> bool:
    """Show a labelling or a closing as done, or as never done. False if that is not for it to decide."""
    if later_on_same_matter(event).exclude(delivery__state=Delivery.State.REFUSED).exists():
        return False
    if event.kind in LABELLINGS:
        label = pull.repository.labels.get_or_create(name=event.subject)[0]
        (pull.labels.add if (event.kind == Kind.LABELED) == as_done else pull.labels.remove)(label)
        return True
    if event.kind in CLOSINGS and pull.state != PullRequest.State.MERGED:
        is_open = (event.kind == Kind.REOPENED) == as_done
        pull.state = PullRequest.State.OPEN if is_open else PullRequest.State.CLOSED
        pull.closed_at = None if is_open else event.at
        pull.save(update_fields=["state", "closed_at"])
        return True
    return False


def _is_unheard(event: Event, pull: PullRequest) -> bool:
    delivery: Delivery | None = getattr(event, "delivery", None)
    if delivery and delivery.sent_at:
        return (
            pull.updated_at + _ROUNDING < delivery.sent_at
        )  # it was read before our write, and stored after
    unsent = (Delivery.State.SENDING, Delivery.State.KEPT)
    return event.origin == Origin.HERE and (delivery is None or delivery.state in unsent)
