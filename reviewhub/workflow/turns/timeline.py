"""A pull request's facts in order of time, whatever the order in which they arrived."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from reviewhub.pulls.models import Event, PullRequest
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.facts import DiffFact, EventFact, Facts
from reviewhub.workflow.turns.moments import Moment, Stretch
from reviewhub.workflow.turns.pushes import PushClass, compare

Kind = Event.Kind


class Timeline:
    def __init__(self, facts: Facts, conventions: Conventions) -> None:
        self.facts, self.conventions = facts, conventions
        self.opening = Moment(facts.created_at, is_estimate=facts.created_at_is_estimate)
        self.labels = frozenset(label.lower() for label in facts.labels)
        # `repr` breaks ties, so that the order of arrival can never matter.
        self.reviews = sorted(facts.reviews, key=lambda review: (review.at, repr(review)))
        self.events = sorted(map(self._dated, facts.events), key=lambda event: (event.at, repr(event)))
        self.pushes = list(self.of_kind(Kind.PUSHED, Kind.RETARGETED))  # Either can change the diff.

    def of_kind(self, *kinds: Event.Kind, subject: str | None = None) -> Iterator[EventFact]:
        return (e for e in self.events if e.kind in kinds and subject in (None, e.subject.lower()))

    def latest(self, *kinds: Event.Kind, subject: str | None = None) -> EventFact | None:
        return next(reversed(list(self.of_kind(*kinds, subject=subject))), None)

    def last_word_of(self, person: int) -> datetime | None:
        times = [review.at for review in self.reviews if review.person == person]
        # Filing it under another area is no attention to it, nor is what CI does with their token.
        idle = (Kind.AREA_ADDED, Kind.AREA_REMOVED, Kind.RESULTS_UPLOADED, Kind.RESULTS_REMOVED)
        deeds = (event for event in self.events if event.kind not in idle)
        times += [event.at for event in deeds if event.actor == person]
        return max(times, default=None)

    def is_for_author(self, event: EventFact) -> bool:
        return event.person is not None and event.person == self.facts.author

    def head_at(self, time: datetime) -> str:
        return next((push.head for push in reversed(self.pushes) if push.at <= time), "")

    def compare(self, before: str, after: str) -> PushClass:
        return compare(before, after, self._diffs)

    def changing_pushes(self, head: str, *, after: datetime) -> Iterator[EventFact]:
        """A head that was replaced before it was read is judged by the next one that was."""
        later = [push for push in self.pushes if push.at > after]
        for index, push in enumerate(later):
            judged = next((each for each in later[index:] if each.head in self._diffs), push)
            if push.head != head and not self.compare(head, judged.head).keeps_approval:
                yield push

    @cached_property
    def is_comparing(self) -> bool:
        """The head stands in for the last one whose diff is known, until its own has been read."""
        return self.facts.head in self._diffs and self.facts.head not in self.facts.diffs

    @cached_property
    def drafts(self) -> list[Stretch]:
        known = self.conventions.draft_markers
        flags = ((e, e.kind == Kind.DRAFTED) for e in self.of_kind(Kind.DRAFTED, Kind.UNDRAFTED))
        titles = (
            (event, is_marked)
            for event in self.of_kind(Kind.RETITLED)
            if (is_marked := markers.title_marks_draft(event.subject, known))
            != markers.title_marks_draft(event.text, known)
        )
        return [
            *self._stretches(flags, is_on=self.facts.is_draft),
            *self._stretches(titles, is_on=markers.title_marks_draft(self.facts.title, known)),
            *(stretch for label in sorted(known) for stretch in self.labelled(label)),
        ]

    @cached_property
    def closures(self) -> list[Stretch]:
        events = self.of_kind(Kind.CLOSED, Kind.CLOSED_AS_DUPLICATE, Kind.MERGED, Kind.REOPENED)
        switches = [(event, event.kind != Kind.REOPENED) for event in events]
        is_closed = self.facts.state != PullRequest.State.OPEN
        if is_closed and self.facts.closed_at:
            switches.append((EventFact(Kind.CLOSED, self.facts.closed_at), True))
        return list(self._stretches(switches, is_on=is_closed))

    def labelled(self, label: str) -> list[Stretch]:
        events = self.of_kind(Kind.LABELED, Kind.UNLABELED, subject=label)
        switches = ((event, event.kind == Kind.LABELED) for event in events)
        return list(self._stretches(switches, is_on=label in self.labels))

    def _stretches(self, switches: Iterable[tuple[EventFact, bool]], *, is_on: bool) -> Iterator[Stretch]:
        """When a state held. What the facts say of the present outranks the events."""
        start, last = None, None
        for event, turns_on in switches:
            moment = Moment.of(event)
            if turns_on:
                start = start or moment
            elif start or last is None:
                yield Stretch(start or self.opening, moment)
                start = None
            last = moment
        if is_on:
            yield Stretch(start or last or self.opening, None)

    @cached_property
    def _diffs(self) -> Mapping[str, DiffFact]:
        """A push changes nothing until it is compared, or every rebase would make the stage flicker."""
        diffs = self.facts.diffs
        if self.facts.is_reading_head:
            unread: list[str] = []
            for push in reversed(self.pushes):
                if push.head in diffs:
                    return dict.fromkeys(unread, diffs[push.head]) | dict(diffs)
                unread.append(push.head)
        return diffs

    def _dated(self, event: EventFact) -> EventFact:
        """A commit's date may be far older than its push, which must have followed reviews of older heads."""
        if event.kind != Kind.PUSHED or not event.time_is_estimate:
            return event
        at = event.at
        later_heads = {e.head for e in self.facts.events if e.kind == event.kind and not e.time_is_estimate}
        for review in self.reviews:
            if review.head == event.head or review.head in later_heads:
                break
            if review.head:
                at = max(at, review.at + timedelta(seconds=1))
        return replace(event, at=at)
