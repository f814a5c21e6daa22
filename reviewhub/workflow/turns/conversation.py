"""Reads a pull request's history as verdicts, asks and answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Review
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.facts import Conventions, EventFact, Facts, ReviewFact, Team
from reviewhub.workflow.turns.pushes import PushClass, compare

Verdict = Review.Verdict
_BINDING = (Verdict.APPROVE, Verdict.REQUEST_CHANGES, Verdict.DISMISSED)


@dataclass(frozen=True, order=True)
class Moment:
    at: datetime
    what: str = ""
    is_estimate: bool = False


@dataclass(frozen=True)
class Ask:
    person: int
    at: datetime
    is_objection: bool
    answer: Moment | None


@dataclass(frozen=True)
class Approval:
    person: int
    at: datetime
    is_final: bool
    since_then: PushClass
    outdated: Moment | None


class Conversation:
    def __init__(self, facts: Facts, team: Team, conventions: Conventions) -> None:
        self.facts = facts
        self.conventions = conventions
        self.roles = {person: role for person, role in team.roles.items() if person != facts.author}
        # `repr` breaks ties, so that the order in which facts arrived can never matter.
        self.reviews = sorted(facts.reviews, key=lambda review: (review.at, repr(review)))
        self.events = sorted(map(self._dated, facts.events), key=lambda event: (event.at, repr(event)))

    @cached_property
    def verdicts(self) -> dict[int, ReviewFact]:
        """Each roster member's latest verdict. A dismissed one leaves none, and revives none."""
        latest = {person: review for person, review in self._by_members() if review.verdict in _BINDING}
        return {person: review for person, review in latest.items() if review.verdict != Verdict.DISMISSED}

    @cached_property
    def approvals(self) -> list[Approval]:
        approvals = (
            self._approval(person, review)
            for person, review in self.verdicts.items()
            if review.verdict == Verdict.APPROVE
        )
        return sorted(approvals, key=lambda approval: (approval.at, approval.person))

    @cached_property
    def asks(self) -> list[Ask]:
        """Those that have not lapsed or been overruled, oldest first."""
        last_approval = max((approval.at for approval in self.approvals), default=None)
        questions = (ask for ask in self._questions() if last_approval is None or ask.at > last_approval)
        return sorted([*self._objections(), *questions], key=lambda ask: (ask.at, ask.person))

    def is_overruled(self, person: int) -> bool:
        """A committer's later approval overrules a reviewer's objection. Nothing overrules a committer."""
        objected_at = self.verdicts[person].at
        return self.roles[person] == Role.REVIEWER and any(
            approval.is_final and approval.at > objected_at for approval in self.approvals
        )

    def latest(self, *kinds: Event.Kind, subject: str | None = None) -> EventFact | None:
        matching = (event for event in reversed(self.events) if event.kind in kinds)
        return next((event for event in matching if subject in (None, event.subject.lower())), None)

    def last_word_of(self, person: int) -> datetime | None:
        times = [review.at for review in self.reviews if review.person == person]
        times += [event.at for event in self.events if event.actor == person]
        times += [assignment.at for assignment in self.facts.assignments if assignment.person == person]
        return max(times, default=None)

    def _by_members(self) -> Iterator[tuple[int, ReviewFact]]:
        return ((r.person, r) for r in self.reviews if r.person is not None and r.person in self.roles)

    def _approval(self, person: int, review: ReviewFact) -> Approval:
        since_then = compare(review.head, self.facts.head, self.facts.diffs)
        causes = [
            Moment(assignment.at, "Asked to review again")
            for assignment in self.facts.assignments
            if (assignment.person, assignment.kind) == (person, Assignment.Kind.REQUEST)
            and assignment.at > review.at
        ]
        if not since_then.keeps_approval:
            push = next(self._changing_pushes(review.head, after=review.at), None)
            what = (
                "New code arrived after the approval"
                if since_then == PushClass.CHANGED
                else "A push came after the approval, and could not be compared with it"
            )
            causes.append(Moment(push.at, what, push.time_is_estimate) if push else Moment(review.at, what))
        is_final = self.roles[person] == Role.COMMITTER and not review.is_hand_off
        return Approval(person, review.at, is_final, since_then, min(causes, default=None))

    def _objections(self) -> Iterator[Ask]:
        for person, review in self.verdicts.items():
            if review.verdict == Verdict.REQUEST_CHANGES and not self.is_overruled(person):
                yield Ask(person, review.at, True, self._answer(review.at, review.head))

    def _questions(self) -> Iterator[Ask]:
        held: dict[int, ReviewFact] = {}
        for person, review in self._by_members():
            if review.verdict in _BINDING:
                held[person] = review
            elif review.has_content and not self._still_approves(held.get(person), review.head):
                yield Ask(person, review.at, False, self._answer(review.at, review.head))
        label = self.latest(Event.Kind.LABELED, subject=self.conventions.action_label)
        is_labelled = self.conventions.action_label in map(str.lower, self.facts.labels)
        if is_labelled and label and label.actor is not None and label.actor in self.roles:
            yield Ask(label.actor, label.at, False, self._answer(label.at, ""))

    def _still_approves(self, verdict: ReviewFact | None, head: str) -> bool:
        if verdict is None or verdict.verdict != Verdict.APPROVE:
            return False
        return compare(verdict.head, head, self.facts.diffs).keeps_approval

    def _answer(self, asked_at: datetime, head: str) -> Moment | None:
        author = self.facts.author
        if author is None:
            return None
        own = [event for event in self.events if event.actor == author and event.at > asked_at]
        replies = [
            event.at
            for event in own
            if event.kind == Event.Kind.COMMENTED and not markers.is_only_commands(event.text)
        ] + [review.at for review in self.reviews if review.person == author and review.at > asked_at]
        pushes = [
            push
            for push in self._changing_pushes(head or self._head_at(asked_at), after=asked_at)
            if push.actor in (author, None)
        ]
        if pushes:
            what = "The author replied and pushed" if replies else "The author pushed, with no reply"
        else:
            what = "The author replied; the code is unchanged"
        other_answers = {
            Event.Kind.ASSIGNED: "The author asked for another review",
            Event.Kind.UNDRAFTED: "The author marked it ready for review",
        }
        moments = [Moment(at, what) for at in replies]
        moments += [Moment(push.at, what, push.time_is_estimate) for push in pushes]
        moments += [
            Moment(event.at, other_answers[event.kind]) for event in own if event.kind in other_answers
        ]
        return min(moments, default=None)

    def _changing_pushes(self, head: str, *, after: datetime) -> Iterator[EventFact]:
        for event in self.events:
            is_later_push = event.kind == Event.Kind.PUSHED and event.at > after
            if is_later_push and not compare(head, event.head, self.facts.diffs).keeps_approval:
                yield event

    def _head_at(self, time: datetime) -> str:
        pushes = [event for event in self.events if event.kind == Event.Kind.PUSHED and event.at <= time]
        return pushes[-1].head if pushes else ""

    def _dated(self, event: EventFact) -> EventFact:
        """A commit's date may be far older than its push, which must have followed reviews of older heads."""
        if event.kind != Event.Kind.PUSHED or not event.time_is_estimate:
            return event
        at = event.at
        later_heads = {e.head for e in self.facts.events if e.kind == event.kind and not e.time_is_estimate}
        for review in self.reviews:
            if review.head == event.head or review.head in later_heads:
                break
            if review.head:
                at = max(at, review.at + timedelta(seconds=1))
        return replace(event, at=at)
