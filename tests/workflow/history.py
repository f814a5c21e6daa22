"""Builds a pull request's facts step by step, an hour apart."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, CheckRun, Event, Pool, Review, RunState, Stage
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.decision import decide
from reviewhub.workflow.turns.facts import (
    AssignmentFact,
    DiffFact,
    DismissalFact,
    EscalationFact,
    EventFact,
    Facts,
    ReviewFact,
    Team,
)
from reviewhub.workflow.turns.hand_overs import BACK

AUTHOR, REVIEWER, OTHER_REVIEWER, COMMITTER, OTHER_COMMITTER, OUTSIDER, BOT = range(1, 8)
ROLES = {
    REVIEWER: Role.REVIEWER,
    OTHER_REVIEWER: Role.REVIEWER,
    COMMITTER: Role.COMMITTER,
    OTHER_COMMITTER: Role.COMMITTER,
}
OPENED = datetime(2026, 3, 2, 9, tzinfo=UTC)

NEEDS_REVIEWER = (Stage.NEEDS_REVIEWER, [Pool.REVIEWERS])
WITH_AUTHOR = (Stage.WAITING_ON_AUTHOR, [AUTHOR])
BACK_WITH_REVIEWER = (Stage.RE_REVIEW, [REVIEWER])
BACK_WITH_COMMITTER = (Stage.RE_REVIEW, [COMMITTER])
READY = (Stage.READY_FOR_COMMITTER, [Pool.COMMITTERS])
APPROVED = (Stage.APPROVED, [COMMITTER])


class History:
    def __init__(self, **facts):
        self.now = OPENED
        first = {"author": AUTHOR, "head": "head-0", "created_at": OPENED}
        self.facts = Facts(**first | {"diffs": {"head-0": DiffFact("base", "exact", "lines")}} | facts)

    def decide(self, team=None, **conventions):
        return decide(self.facts, team or Team(ROLES), Conventions.from_table(conventions), self.now)

    def turn(self, team=None, **conventions):
        outcome = self.decide(team, **conventions)
        return outcome.stage, [wait.who for wait in outcome.waits]

    def tasks(self, team=None, **conventions):
        return [(wait.who, wait.task) for wait in self.decide(team, **conventions).waits]

    @property
    def since(self):
        return self.decide().waits[0].since

    def having(self, **facts):
        self.facts = replace(self.facts, **facts)
        return self

    def wait(self, **duration):
        self.now += timedelta(**duration)
        return self

    def approve(self, person, **details):
        return self._review(person, Review.Verdict.APPROVE, **details)

    def object(self, person):
        return self._review(person, Review.Verdict.REQUEST_CHANGES, has_content=True)

    def ask(self, person, *, has_content=True):
        return self._review(person, Review.Verdict.COMMENT, has_content=has_content)

    def have_dismissed(self, person, by=COMMITTER, **details):
        """As on GitHub, their latest verdict is rewritten in place."""
        self.wait(hours=1)
        verdicts = (Review.Verdict.APPROVE, Review.Verdict.REQUEST_CHANGES)
        for old in [r for r in self.facts.reviews if r.person == person and r.verdict in verdicts][-1:]:
            dismissal = DismissalFact(self.now, old.verdict, by, **details)
            new = replace(old, verdict=Review.Verdict.DISMISSED, dismissal=dismissal)
            self.having(reviews=[new if review is old else review for review in self.facts.reviews])
        return self

    def hand_over(self, by, to=BACK):
        recipient = {"subject": to} if isinstance(to, str) else {"person": to}
        return self.event(Event.Kind.HANDED_OVER, by, **recipient)

    def escalate(self, *deciders):
        return self._add("escalations", EscalationFact(set(deciders), self.wait(hours=1).now))

    def settle(self):
        self.wait(hours=1)
        ended = [replace(each, ended_at=self.now) for each in self.facts.escalations]
        return self.having(escalations=ended)

    def check(self, state, name="tests", **details):
        run = CheckRun(name, RunState(state), self.wait(hours=1).now, **details)
        checks, head = self.facts.checks, self.facts.head
        return self.having(has_ci=True, checks=checks | {head: [*checks.get(head, ()), run]})

    def unchecked(self):
        return self.having(has_ci=True, checks=self.facts.checks | {self.facts.head: []})

    def retitle(self, title):
        return self.event(Event.Kind.RETITLED, AUTHOR, subject=title, text=self.facts.title).having(
            title=title
        )

    def unlabel(self, person, name):
        self.having(labels=[label for label in self.facts.labels if label != name])
        return self.event(Event.Kind.UNLABELED, person, subject=name)

    def say(self, person, text="Done"):
        return self.event(Event.Kind.COMMENTED, person, text=text)

    def label(self, person, name):
        self.facts = replace(self.facts, labels=[*self.facts.labels, name])
        return self.event(Event.Kind.LABELED, person, subject=name)

    def assign(self, person, kind=Assignment.Kind.REQUEST):
        return self._add("assignments", AssignmentFact(person, kind, self.wait(hours=1).now))

    def edit(self, person=AUTHOR, **details):
        mark = str(len(self.facts.diffs))
        return self._push(person, {"exact": mark, "changed_lines": mark}, **details)

    def rebase(self, person=AUTHOR, *, nearby_changed=False):
        return self._push(person, {"base": "newer"} | ({"exact": "nearby"} if nearby_changed else {}))

    def event(self, kind, actor, **details):
        at = details.pop("at", self.wait(hours=1).now)
        return self._add("events", EventFact(kind, at, actor, event_id=len(self.facts.events), **details))

    def _push(self, person, changes, **details):
        head, diffs = f"head-{len(self.facts.diffs)}", self.facts.diffs
        self.facts = replace(
            self.facts, head=head, diffs=diffs | {head: replace(diffs[self.facts.head], **changes)}
        )
        return self.event(Event.Kind.PUSHED, person, head=head, **details)

    def _review(self, person, verdict, **details):
        return self._add(
            "reviews", ReviewFact(person, verdict, self.wait(hours=1).now, self.facts.head, **details)
        )

    def _add(self, name, fact):
        self.facts = replace(self.facts, **{name: [*getattr(self.facts, name), fact]})
        return self
