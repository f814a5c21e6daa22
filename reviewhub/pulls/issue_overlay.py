"""Lays what people did here over an issue that is fresh from its source.

A pull request's timeline tells when someone on GitHub has had a later word. We read none for an issue,
so that word is inferred, and recorded as an event of nobody's.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import takewhile

from reviewers.models import Person
from reviewhub.pulls import overlay
from reviewhub.pulls.models import Delivery, Event, Issue, Origin

Kind = Event.Kind


def lay_over(issue: Issue, labels: Iterable[str], assignees: Iterable[Person]) -> None:
    """The caller holds its lock, has given it the source's state and times, and saves it."""
    names, ids = list(labels), {person.pk for person in assignees}
    if not issue.events.exists():  # as for nearly all, which spares a sweep six queries for each
        issue.labels.set(overlay.labels_named(issue.repository, names))
        issue.assignees.set(ids)
        return
    _note_later_words(issue, overlay.LABELLINGS, lambda e: e.subject.lower(), {n.lower() for n in names})
    _note_later_words(issue, overlay.ASSIGNEE_CHANGES, lambda event: event.person_id, ids)
    _note_reopening(issue)
    overlay.correct_state(issue)
    overlay.set_labels(issue, names)
    overlay.set_assignees(issue, ids)


def _note_later_words(
    issue: Issue, kinds: tuple[Kind, Kind], matter: Callable[[Event], Hashable], present: Collection[Hashable]
) -> None:
    """A change kept here found the source saying otherwise. If it now agrees, someone changed it there."""
    adding, _ = kinds
    histories = defaultdict(list)
    for event in overlay.unrefused(issue, kinds).reverse():
        histories[matter(event)].append(event)
    for key, newest_first in histories.items():
        unheard = list(takewhile(lambda event: overlay.is_unheard(event, issue), newest_first))
        if unheard and all(map(_is_kept, unheard)):
            first = unheard[-1]
            if (first.kind == adding) == (key in present):
                _note(issue, first.kind, subject=first.subject, person=first.person)


def _note_reopening(issue: Issue) -> None:
    """Or a later closing, for any reason, would pass for ours."""
    closing = overlay.last_closing_or_reopening(issue) if issue.is_open else None
    if closing and closing.kind == Kind.CLOSED_AS_DUPLICATE and not overlay.is_unheard(closing, issue):
        _note(issue, Kind.REOPENED)


def _is_kept(event: Event) -> bool:
    delivery: Delivery | None = getattr(event, "delivery", None)
    return delivery is None or delivery.state == Delivery.State.KEPT


def _note(issue: Issue, kind: str, **details: object) -> None:
    issue.events.create(
        repository=issue.repository, kind=kind, origin=Origin.SOURCE, time_is_estimate=True, **details
    )
