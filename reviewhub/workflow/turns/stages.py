"""Decides a pull request's one stage and whose turn it is. docs/workflow.md has the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Pool, PullRequest, Stage
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.conversation import Approval, Conversation, Moment
from reviewhub.workflow.turns.facts import Conventions, Facts, Team
from reviewhub.workflow.turns.pushes import PushClass


@dataclass(frozen=True)
class Wait:
    """Who is waited for, why, and since when."""

    who: int | Pool
    reason: str
    since: datetime
    is_estimate: bool = False


@dataclass(frozen=True)
class Outcome:
    stage: Stage
    waits: Sequence[Wait] = ()


def decide(facts: Facts, team: Team, conventions: Conventions, now: datetime) -> Outcome:
    return _Decision(facts, team, conventions, now).outcome()


class _Decision:
    def __init__(self, facts: Facts, team: Team, conventions: Conventions, now: datetime) -> None:
        self.facts, self.team, self.conventions, self.now = facts, team, conventions, now
        self.talk = Conversation(facts, team, conventions)
        self.labels = sorted(label.lower() for label in facts.labels)
        # Time spent closed or as a draft is nobody's wait.
        restart = self.talk.latest(Event.Kind.UNDRAFTED, Event.Kind.REOPENED)
        self.start = (
            Moment(restart.at) if restart else Moment(facts.created_at, "", facts.created_at_is_estimate)
        )

    def outcome(self) -> Outcome:
        if (
            aside := self._ended()
            or self._unknown()
            or self._draft()
            or self._on_hold()
            or self._with_author()
        ):
            return aside
        outcome = (
            self._answered()
            or self._approved()
            or self._outdated(is_final=True)
            or self._ready()
            or self._outdated(is_final=False)
            or self._in_review()
            or Outcome(
                Stage.NEEDS_REVIEWER, [self._wait(Pool.REVIEWERS, "Nobody is reviewing it yet", self.start)]
            )
        )
        return self._with_conflict(outcome)

    def _ended(self) -> Outcome | None:
        return None if self.facts.state == PullRequest.State.OPEN else Outcome(Stage(self.facts.state))

    def _unknown(self) -> Outcome | None:
        return None if self.facts.reviews_are_known else Outcome(Stage.UNKNOWN)

    def _draft(self) -> Outcome | None:
        known = self.conventions.draft_markers
        is_marked = markers.title_marks_draft(self.facts.title, known) or not known.isdisjoint(self.labels)
        if not (self.facts.is_draft or is_marked):
            return None
        drafted = self.talk.latest(Event.Kind.DRAFTED)
        since = Moment(drafted.at) if drafted else self.start
        return Outcome(Stage.DRAFT, [self._author_wait("It is still a draft", since)])

    def _on_hold(self) -> Outcome | None:
        waits = []
        for label in self.labels:
            added = self.talk.latest(Event.Kind.LABELED, subject=label)
            since = Moment(added.at) if added else self.start
            if label == self.conventions.rfc_label:
                waits.append(self._author_wait("It needs an RFC first", since))
            elif label in self.conventions.hold_labels:
                holder = added.actor if added else None
                is_known = holder is not None and (holder in self.team.roles or holder == self.facts.author)
                who = holder if holder is not None and is_known else Pool.COMMITTERS
                waits.append(self._wait(who, f"It is held by the label {label}", since))
        return Outcome(Stage.ON_HOLD, waits) if waits or self.facts.open_dependencies else None

    def _with_author(self) -> Outcome | None:
        unanswered = [ask for ask in self.talk.asks if ask.answer is None]
        if not unanswered:
            return None
        is_objection = any(ask.is_objection for ask in unanswered)
        reason = "Changes were requested" if is_objection else "A reviewer's comments seem to need an answer"
        return Outcome(Stage.WAITING_ON_AUTHOR, [self._author_wait(reason, Moment(unanswered[0].at))])

    def _answered(self) -> Outcome | None:
        answers = {ask.person: ask.answer for ask in self.talk.asks if ask.answer}
        objectors = {ask.person for ask in self.talk.asks if ask.is_objection}
        waits = [
            self._wait(person, answer.what, answer)
            for person, answer in answers.items()
            if person in objectors or not objectors
        ]
        # Only committers can overrule an objection, so they stand in for a missing objector.
        return self._named(Stage.RE_REVIEW, waits, stand_in=Pool.COMMITTERS if objectors else None)

    def _approved(self) -> Outcome | None:
        if not (approvals := self._current(is_final=True)):
            return None
        since, reason = Moment(approvals[0].at), _flagged("Approved, and waiting to be merged", approvals)
        if self.facts.author is not None and self.team.roles.get(self.facts.author) == Role.COMMITTER:
            return Outcome(Stage.APPROVED, [self._author_wait(reason, since)])
        return Outcome(Stage.APPROVED, [self._wait(approval.person, reason, since) for approval in approvals])

    def _ready(self) -> Outcome | None:
        if not (approvals := self._current(is_final=False)):
            return None
        reason = _flagged("A reviewer approved; it needs a final look", approvals)
        handed_off = {approval.person for approval in approvals}
        claimants: list[int | Pool] = [
            person
            for person in self._assigned()
            if self.talk.roles[person] == Role.COMMITTER and person not in handed_off
        ]
        waits = [self._wait(who, reason, Moment(approvals[0].at)) for who in claimants or [Pool.COMMITTERS]]
        return Outcome(Stage.READY_FOR_COMMITTER, waits)

    def _outdated(self, *, is_final: bool) -> Outcome | None:
        waits = [
            self._wait(approval.person, approval.outdated.what, approval.outdated)
            for approval in self.talk.approvals
            if approval.outdated and approval.is_final == is_final
        ]
        return self._named(Stage.RE_REVIEW, waits)

    def _in_review(self) -> Outcome | None:
        # Passing from the pool to one of its members changes no side, so the clock runs on.
        waits = [self._wait(person, "Assigned to review it", self.start) for person in self._assigned()]
        return self._named(Stage.IN_REVIEW, waits)

    def _with_conflict(self, outcome: Outcome) -> Outcome:
        if not self.facts.has_conflict:
            return outcome
        first = outcome.waits[0]
        chore = self._author_wait(
            "It conflicts with its base branch", Moment(first.since, "", first.is_estimate)
        )
        others = [] if outcome.stage == Stage.APPROVED else [w for w in outcome.waits if w.who != chore.who]
        return replace(outcome, waits=[*others, chore])

    def _current(self, *, is_final: bool) -> list[Approval]:
        return [a for a in self.talk.approvals if not a.outdated and a.is_final == is_final]

    def _assigned(self) -> list[int]:
        # An automatic request from CODEOWNERS is a hint, not somebody taking it on.
        chosen = (a for a in self.facts.assignments if a.kind != Assignment.Kind.CODE_OWNER)
        return sorted({assignment.person for assignment in chosen if assignment.person in self.talk.roles})

    def _named(self, stage: Stage, waits: Sequence[Wait], *, stand_in: Pool | None = None) -> Outcome | None:
        """A turn of named people. If all of them are away or silent, their pool is offered it too."""
        if not waits:
            return None
        people = {wait.who: wait for wait in waits if isinstance(wait.who, int)}
        if not all(self._is_absent(person, wait) for person, wait in people.items()):
            return Outcome(stage, waits)
        are_committers = all(self.talk.roles[person] == Role.COMMITTER for person in people)
        pool = stand_in or (Pool.COMMITTERS if are_committers else Pool.REVIEWERS)
        reason = f"Its reviewer is away, or has been silent for {self.conventions.patience.days} days"
        return Outcome(stage, [*waits, replace(waits[0], who=pool, reason=reason)])

    def _is_absent(self, person: int, wait: Wait) -> bool:
        quiet_since = max(wait.since, self.talk.last_word_of(person) or wait.since)
        return person in self.team.away or self.now - quiet_since >= self.conventions.patience

    def _author_wait(self, reason: str, since: Moment) -> Wait:
        if self.facts.author is None:
            return self._wait(Pool.REVIEWERS, "The author's account is gone: adopt it or close it", since)
        if self.facts.author_is_bot:
            return self._wait(Pool.REVIEWERS, f"{reason}, and the author is a bot", since)
        return self._wait(self.facts.author, reason, since)

    def _wait(self, who: int | Pool, reason: str, since: Moment) -> Wait:
        since = max(since, self.start)
        return Wait(who, reason, since.at, since.is_estimate)


def _flagged(reason: str, approvals: Iterable[Approval]) -> str:
    has_moved = all(approval.since_then == PushClass.CONTEXT for approval in approvals)
    return f"{reason} (nearby code has changed since)" if has_moved else reason
