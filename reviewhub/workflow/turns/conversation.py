"""Reads a pull request's history as verdicts, asks and answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Review
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.facts import EventFact, ReviewFact, Team
from reviewhub.workflow.turns.moments import Moment, earliest
from reviewhub.workflow.turns.pushes import PushClass
from reviewhub.workflow.turns.timeline import Timeline

Kind, Verdict = Event.Kind, Review.Verdict


@dataclass(frozen=True)
class Ask:
    person: int
    made: Moment
    is_objection: bool
    answer: Moment | None
    end: Moment | None  # When it lapsed, or was replaced, overruled or dismissed.


@dataclass(frozen=True)
class Approval:
    person: int
    given: Moment
    is_final: bool
    since_then: PushClass
    outdated: Moment | None


class Conversation:
    def __init__(self, timeline: Timeline, team: Team) -> None:
        self.timeline, self.facts, self.conventions = timeline, timeline.facts, timeline.conventions
        self.roles = {person: role for person, role in team.roles.items() if person != self.facts.author}
        self._by_members = [(r.person, r) for r in timeline.reviews if r.person in self.roles]

    @cached_property
    def verdicts(self) -> dict[int, ReviewFact]:
        """Everyone's latest verdict, off the roster too. A dismissed one revives no earlier one."""
        return {
            review.person: review
            for review in self.timeline.reviews
            if review.person is not None
            and review.person not in (self.facts.author, *self.facts.bots)
            and review.verdict != Verdict.COMMENT
        }

    @cached_property
    def approvals(self) -> list[Approval]:
        """The roster's, oldest first."""
        approvals = (
            self._approval(person, review)
            for person, review in self.verdicts.items()
            if person in self.roles and review.verdict == Verdict.APPROVE
        )
        return sorted(approvals, key=lambda approval: (approval.given, approval.person))

    @cached_property
    def every_ask(self) -> list[Ask]:
        asks = [*self._objections(), *self._questions(), *self._other_asks()]
        return sorted(asks, key=lambda ask: (ask.made, ask.person))

    @cached_property
    def asks(self) -> list[Ask]:
        """Those that still stand, oldest first."""
        return [ask for ask in self.every_ask if ask.end is None]

    @cached_property
    def hand_overs(self) -> list[EventFact]:
        events = self.timeline.of_kind(Kind.HANDED_OVER)
        return [event for event in events if event.actor in self.roles or event.actor == self.facts.author]

    def is_for_author(self, hand_over: EventFact) -> bool:
        return hand_over.person is not None and hand_over.person == self.facts.author

    def answer(self, asker: int | None, asked_at: datetime, head: str = "") -> Moment | None:
        """The first thing after `asked_at` by which the author gives the turn back."""
        facts, timeline = self.facts, self.timeline
        if facts.author is None:
            return None
        speakers = {facts.author, facts.sponsor} - {None, asker, *facts.bots}
        own = [event for event in timeline.events if event.actor in speakers and event.at > asked_at]
        replies: list[EventFact | ReviewFact] = [
            *(e for e in own if e.kind == Kind.COMMENTED and not markers.is_only_commands(e.text)),
            *(r for r in timeline.reviews if r.person in speakers and r.at > asked_at),
        ]
        changes = timeline.changing_pushes(head or timeline.head_at(asked_at), after=asked_at)
        pushes = [push for push in changes if push.actor in (facts.author, facts.sponsor, None)]
        if pushes:
            what = "The author replied and pushed" if replies else "The author pushed, with no reply"
        else:
            what = "The author replied; the code is unchanged"
        return earliest(
            *(Moment.of(reply, what) for reply in replies),
            *(Moment.of(push, what) for push in pushes if self.conventions.pushes_answer),
            *(Moment.of(e, "The author asked for another review") for e in own if e.kind == Kind.ASSIGNED),
            *(
                Moment.of(event, "The author handed it back")
                for event in own
                if event.kind == Kind.HANDED_OVER and not self.is_for_author(event)
            ),
            *(
                replace(draft.end, what="The author marked it ready for review")
                for draft in timeline.drafts
                if draft.end and draft.end.at > asked_at
            ),
        )

    def _approval(self, person: int, review: ReviewFact) -> Approval:
        since_then = self.timeline.compare(review.head, self.facts.head)
        causes = [
            Moment(assignment.at, "Asked to review again")
            for assignment in self.facts.assignments
            if (assignment.person, assignment.kind) == (person, Assignment.Kind.REQUEST)
            and assignment.at > review.at
        ]
        if not since_then.keeps_approval and self.conventions.edits_outdate_approvals:
            push = next(self.timeline.changing_pushes(review.head, after=review.at), None)
            what = (
                "New code arrived after the approval"
                if since_then == PushClass.CHANGED
                else "A push came after the approval, and could not be compared with it"
            )
            causes.append(Moment.of(push or review, what))
        is_final = self.roles[person] == Role.COMMITTER and not review.is_hand_off
        return Approval(person, Moment.of(review), is_final, since_then, earliest(*causes))

    def _objections(self) -> Iterator[Ask]:
        """A committer's later approval overrules a reviewer. Nothing overrules a committer."""
        for index, (person, review) in enumerate(self._by_members):
            if review.original_verdict != Verdict.REQUEST_CHANGES:
                continue
            later = (each for by, each in self._by_members[index + 1 :] if by == person)
            ends = [Moment.of(each) for each in later if each.verdict != Verdict.COMMENT]
            if review.dismissal:
                ends.append(Moment(review.dismissal.at))
            if self.roles[person] == Role.REVIEWER:
                ends += [each.given for each in self.approvals if each.is_final and each.given.at > review.at]
            made = Moment.of(review, "Changes were requested")
            yield Ask(person, made, True, self.answer(person, review.at, review.head), earliest(*ends))

    def _questions(self) -> Iterator[Ask]:
        held: dict[int, ReviewFact] = {}
        for person, review in self._by_members:
            if review.verdict != Verdict.COMMENT:
                held[person] = review
            elif review.has_content and not self._still_approves(held.get(person), review.head):
                made = Moment.of(review, "A reviewer's comments seem to need an answer")
                yield self._lapsing_ask(person, made, head=review.head)

    def _other_asks(self) -> Iterator[Ask]:
        for event in self.hand_overs:
            if event.actor in self.roles and self.is_for_author(event):
                yield self._lapsing_ask(event.actor, Moment.of(event, "It was handed to the author"))
        label = self.conventions.action_label
        adders = {event.at: event.actor for event in self.timeline.of_kind(Kind.LABELED, subject=label)}
        for stretch in self.timeline.labelled(label):
            if (adder := adders.get(stretch.start.at)) in self.roles:
                made = replace(stretch.start, what=f"It was labelled {label}")
                yield self._lapsing_ask(adder, made, withdrawn=stretch.end)

    def _lapsing_ask(
        self, person: int, made: Moment, *, head: str = "", withdrawn: Moment | None = None
    ) -> Ask:
        approvals = (r for _, r in self._by_members if r.original_verdict == Verdict.APPROVE)
        end = earliest(withdrawn, *(Moment.of(review) for review in approvals if review.at > made.at))
        return Ask(person, made, False, self.answer(person, made.at, head), end)

    def _still_approves(self, verdict: ReviewFact | None, head: str) -> bool:
        if verdict is None or verdict.verdict != Verdict.APPROVE:
            return False
        is_same = self.timeline.compare(verdict.head, head).keeps_approval
        return is_same or not self.conventions.edits_outdate_approvals
