"""Reads a pull request's history as verdicts and asks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Review
from reviewhub.workflow.turns.answers import Answers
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
        self.answers = Answers(timeline)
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

    def _approval(self, person: int, review: ReviewFact) -> Approval:
        since_then = self.timeline.compare(review.head, self.facts.head)
        causes = [request for request in self._requests_to(person) if request.at > review.at]
        if causes and (sent_back := self.timeline.latest(Kind.SENT_BACK)) and sent_back.at > review.at:
            causes = [Moment.of(sent_back, "A committer sent it back")]
        if not since_then.keeps_approval and self.conventions.edits_outdate_approvals:
            push = next(self.timeline.changing_pushes(review.head, after=review.at), None)
            what = (
                "New code arrived after the approval"
                if since_then == PushClass.CHANGED
                else "A push came after the approval, and could not be compared with it"
            )
            causes.append(Moment.of(push or review, what))
        given = Moment.of(self._first_of_run(person, review))
        return Approval(person, given, self.is_final(person, review), since_then, earliest(*causes))

    def _first_of_run(self, person: int, latest: ReviewFact) -> ReviewFact:
        """Approving again what one has approved restarts no clock."""
        own = [each for by, each in self._by_members if by == person and each.verdict != Verdict.COMMENT]
        first = latest
        for earlier in reversed(own[:-1]):
            is_same_tier = self.is_final(person, earlier) == self.is_final(person, latest)
            if not (is_same_tier and self._still_approves(person, earlier, first)):
                break
            first = earlier
        return first

    def is_final(self, person: int, review: ReviewFact) -> bool:
        return self.roles[person] == Role.COMMITTER and not review.is_hand_off

    def _requests_to(self, person: int) -> Iterator[Moment]:
        """One made here stands until its maker withdraws it. One on GitHub, while GitHub lists it."""
        what, timeline = "Asked to review again", self.timeline
        events = [
            e for e in timeline.of_kind(Kind.ASSIGNED, Kind.UNASSIGNED) if e.person == person != e.actor
        ]
        for index, event in enumerate(events):
            is_withdrawn = any((e.kind, e.actor) == (Kind.UNASSIGNED, event.actor) for e in events[index:])
            if event.is_from_here and not is_withdrawn:
                yield Moment.of(event, what)
        for assignment in self.facts.assignments:
            if (assignment.person, assignment.kind) == (person, Assignment.Kind.REQUEST):
                yield Moment(assignment.at, what)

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
                ends += [Moment.of(each) for each in self._overrulings if each.at > review.at]
            made = Moment.of(review, "Changes were requested")
            yield Ask(person, made, True, self.answers.first(person, review.at, review.head), earliest(*ends))

    @cached_property
    def _overrulings(self) -> list[ReviewFact]:
        return [
            review
            for person, review in self._by_members
            if review.original_verdict == Verdict.APPROVE
            and self.is_final(person, review)
            and (review.dismissal is None or review.dismissal.is_by_push)
        ]

    def _questions(self) -> Iterator[Ask]:
        held: dict[int, ReviewFact] = {}
        for person, review in self._by_members:
            if review.verdict != Verdict.COMMENT:
                held[person] = review
            elif review.has_content and not self._still_approves(person, held.get(person), review):
                made = Moment.of(review, "A reviewer's comments seem to need an answer")
                yield self._lapsing_ask(person, made, head=review.head)

    def _other_asks(self) -> Iterator[Ask]:
        for event in self.hand_overs:
            if event.actor in self.roles and self.timeline.is_for_author(event):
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
        return Ask(person, made, False, self.answers.first(person, made.at, head), end)

    def _still_approves(self, person: int, verdict: ReviewFact | None, later: ReviewFact) -> bool:
        """Whether their verdict was a current approval when they gave the later review."""
        if verdict is None or verdict.original_verdict != Verdict.APPROVE:
            return False
        ends = [request.at for request in self._requests_to(person) if request.at > verdict.at]
        ends += [verdict.dismissal.at] if verdict.dismissal else []
        is_same = self.timeline.compare(verdict.head, later.head).keeps_approval
        return (is_same or not self.conventions.edits_outdate_approvals) and all(at > later.at for at in ends)
