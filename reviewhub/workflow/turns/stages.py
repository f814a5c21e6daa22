"""Gives a pull request its one stage, and that stage's turn. docs/workflow.md has the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reviewers.models import Role
from reviewhub.pulls.models import Event, Pool, PullRequest, Review, Stage, Task
from reviewhub.workflow.turns.conversation import Approval
from reviewhub.workflow.turns.moments import Moment
from reviewhub.workflow.turns.pushes import PushClass
from reviewhub.workflow.turns.situation import Situation, Wait
from reviewhub.workflow.turns.stand_ins import UNCOVERED, assigned, or_pool


class Staged(NamedTuple):
    stage: Stage
    waits: Sequence[Wait] = ()


def stage_of(case: Situation) -> Staged:
    """The first row that fits decides."""
    return (
        _ended(case)
        or _unknown(case)
        or _draft(case)
        or _on_hold(case)
        or _with_author(case)
        or _answered(case)
        or _approved(case)
        or _outdated(case, are_final=True)
        or _ready(case)
        or _outdated(case, are_final=False)
        or _in_review(case)
        or _needs_reviewer(case)
    )


def _ended(case: Situation) -> Staged | None:
    return None if case.facts.state == PullRequest.State.OPEN else Staged(Stage(case.facts.state))


def _unknown(case: Situation) -> Staged | None:
    return None if case.facts.reviews_are_known else Staged(Stage.UNKNOWN)


def _draft(case: Situation) -> Staged | None:
    if not (starts := [draft.start for draft in case.timeline.drafts if draft.end is None]):
        return None
    return Staged(Stage.DRAFT, [case.author_wait(Task.FINISH, "It is still a draft", min(starts))])


def _on_hold(case: Situation) -> Staged | None:
    waits = []
    for question in sorted(case.facts.escalations, key=lambda each: (each.at, sorted(each.deciders))):
        if question.ended_at is None:
            asked, reason = Moment(question.at, event_id=question.event_id), "A design question is open"
            deciders = sorted(case.talk.roles.keys() & question.deciders)
            named = [case.wait(who, Task.DECIDE, reason, asked) for who in deciders]
            waits += or_pool(case, named, Pool.COMMITTERS) or [
                case.wait(Pool.COMMITTERS, Task.DECIDE, reason, asked)
            ]
    for label in sorted(case.timeline.labels):
        added = case.timeline.latest(Event.Kind.LABELED, subject=label)
        since = Moment.of(added) if added else case.timeline.opening
        if label == case.conventions.rfc_label:
            waits.append(case.author_wait(Task.WRITE_RFC, "It needs an RFC first", since))
        elif label in case.conventions.hold_labels:
            holder = added.actor if added else None
            is_known = holder in case.team.roles or holder == case.facts.author
            who = holder if holder is not None and is_known else Pool.COMMITTERS
            waits.append(case.wait(who, Task.LIFT_HOLD, f"It is held by the label {label}", since))
    return Staged(Stage.ON_HOLD, waits) if waits or case.facts.open_dependencies else None


def _with_author(case: Situation) -> Staged | None:
    if not (unanswered := [ask for ask in case.talk.asks if ask.answer is None]):
        return None
    made = next((ask for ask in unanswered if ask.is_objection), unanswered[0]).made
    return Staged(Stage.WAITING_ON_AUTHOR, [case.author_wait(Task.ANSWER, made.what, made)])


def _answered(case: Situation) -> Staged | None:
    answers = {ask.person: ask.answer for ask in case.talk.asks if ask.answer}
    objectors = {ask.person for ask in case.talk.asks if ask.is_objection}
    waits = [
        case.wait(person, Task.REVIEW_AGAIN, answer.what, answer)
        for person, answer in answers.items()
        if person in objectors or not objectors
    ]
    # Only committers can overrule an objection, so they stand in for a missing objector.
    return _named(case, Stage.RE_REVIEW, waits, Pool.COMMITTERS if objectors else None)


def _approved(case: Situation) -> Staged | None:
    """Its turn is a matter of chores."""
    return Staged(Stage.APPROVED) if case.current_approvals(are_final=True) else None


def _ready(case: Situation) -> Staged | None:
    if not (approvals := case.current_approvals(are_final=False)):
        return None
    reason = flagged("A reviewer approved; it needs a final look", approvals)
    handed_off = {approval.person for approval in approvals}
    for people in (assigned(case), _of_the_area(case, Role.COMMITTER)):
        committers = [person for person in people if case.is_committer(person) and person not in handed_off]
        waits = [case.wait(person, Task.FINAL_LOOK, reason, approvals[0].given) for person in committers]
        if staged := _named(case, Stage.READY_FOR_COMMITTER, waits):
            return staged
    return Staged(
        Stage.READY_FOR_COMMITTER, [case.wait(Pool.COMMITTERS, Task.FINAL_LOOK, reason, approvals[0].given)]
    )


def _outdated(case: Situation, *, are_final: bool) -> Staged | None:
    waits = [
        case.wait(approval.person, Task.REVIEW_AGAIN, approval.outdated.what, approval.outdated)
        for approval in case.talk.approvals
        if approval.outdated and approval.is_final == are_final
    ]
    return _named(case, Stage.RE_REVIEW, waits)


def _in_review(case: Situation) -> Staged | None:
    # Passing from the pool to one of its members changes no side, so the clock runs on.
    since = _unapproved_since(case)
    events = {event.person: event.event_id for event in case.timeline.of_kind(Event.Kind.ASSIGNED)}
    waits = [
        case.wait(person, Task.REVIEW, "Assigned to review it", replace(since, event_id=events.get(person)))
        for person in assigned(case)
    ]
    return _named(case, Stage.IN_REVIEW, waits)


def _needs_reviewer(case: Situation) -> Staged:
    since = _unapproved_since(case)
    committers = [] if _of_the_area(case, Role.REVIEWER) else _of_the_area(case, Role.COMMITTER)
    waits = [case.wait(who, Task.REVIEW, UNCOVERED, since) for who in committers]
    return _named(case, Stage.NEEDS_REVIEWER, waits, Pool.REVIEWERS) or Staged(
        Stage.NEEDS_REVIEWER, [case.wait(Pool.REVIEWERS, Task.REVIEW, "Nobody is reviewing it yet", since)]
    )


def flagged(reason: str, approvals: Sequence[Approval]) -> str:
    classes = {approval.since_then for approval in approvals}
    if PushClass.SAME in classes:
        return reason
    return f"{reason} ({'nearby code' if PushClass.CONTEXT in classes else 'the code'} has changed since)"


def _unapproved_since(case: Situation) -> Moment:
    """A dismissed approval sends it down a tier."""
    dismissals = (
        Moment(review.dismissal.at)
        for person, review in case.talk.verdicts.items()
        if person in case.talk.roles
        and review.dismissal
        and review.original_verdict == Review.Verdict.APPROVE
    )
    return max([case.timeline.opening, *dismissals])


def _of_the_area(case: Situation, role: Role) -> list[int]:
    team = case.team
    return sorted(
        person
        for person in case.talk.roles.keys() - team.away - team.unwilling
        if team.roles[person] == role and not case.facts.areas.isdisjoint(team.areas.get(person, ()))
    )


def _named(case: Situation, stage: Stage, waits: list[Wait], pool: Pool | None = None) -> Staged | None:
    return Staged(stage, or_pool(case, waits, pool)) if waits else None
