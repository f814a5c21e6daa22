"""Keeps what people did here from being undone by a source that has not heard of it."""

from collections.abc import Iterable

from reviewhub.pulls.models import Delivery, Event, Label, Origin, PullRequest

Kind = Event.Kind


def set_labels(pull: PullRequest, from_source: Iterable[str]) -> None:
    names = {name.lower(): name for name in from_source}
    events = pull.events.filter(kind__in=[Kind.LABELED, Kind.UNLABELED]).select_related("delivery")
    for name, event in {event.subject.lower(): event for event in events}.items():
        if _is_unheard(event) and event.kind == Kind.LABELED:
            names.setdefault(name, event.subject)
        elif _is_unheard(event):
            names.pop(name, None)
    pull.labels.set(
        [Label.objects.get_or_create(repository=pull.repository, name=n[:200])[0] for n in names.values()]
    )


def correct_state(pull: PullRequest) -> None:
    """For a state fresh from the source. Where there is nobody to tell, a new push reopens a duplicate."""
    event = last_closing_or_reopening(pull)
    if event is None or pull.state == PullRequest.State.MERGED or not _is_unheard(event):
        return
    if event.kind == Kind.REOPENED and pull.repository.is_on_github:
        pull.state, pull.closed_at = PullRequest.State.OPEN, None
    elif event.kind == Kind.CLOSED_AS_DUPLICATE and (pull.repository.is_on_github or event.head == pull.head):
        pull.state, pull.closed_at = PullRequest.State.CLOSED, event.at


def last_closing_or_reopening(pull: PullRequest) -> Event | None:
    kinds = [Kind.CLOSED, Kind.CLOSED_AS_DUPLICATE, Kind.REOPENED]
    return pull.events.filter(kind__in=kinds).select_related("delivery").last()


def _is_unheard(event: Event) -> bool:
    delivery: Delivery | None = getattr(event, "delivery", None)
    unsent = (Delivery.State.SENDING, Delivery.State.KEPT)
    return event.origin == Origin.HERE and (delivery is None or delivery.state in unsent)
