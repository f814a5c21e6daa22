"""Builds a pull request's facts step by step, an hour apart."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Review
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.decision import decide
from reviewhub.workflow.turns.facts import (
    AssignmentFact,
    DiffFact,
    EventFact,
    Facts,
    ReviewFact,
    Team,
)

AUTHOR, REVIEWER, OTHER_REVIEWER, COMMITTER, OTHER_COMMITTER, OUTSIDER = range(1, 7)
ROLES = {
    REVIEWER: Role.REVIEWER,
    OTHER_REVIEWER: Role.REVIEWER,
    COMMITTER: Role.COMMITTER,
    OTHER_COMMITTER: Role.COMMITTER,
}
OPENED = datetime(2026, 3, 2, 9, tzinfo=UTC)


class History:
    def __init__(self, **facts):
        self.now = OPENED
        first = {"author": AUTHOR, "head": "head-0", "created_at": OPENED}
        self.facts = Facts(**first | {"diffs": {"head-0": DiffFact("base", "exact", "lines")}} | facts)

    def decide(self, team=None):
        return decide(self.facts, team or Team(ROLES), Conventions(), self.now)

    def turn(self, team=None):
        outcome = self.decide(team)
        return outcome.stage, [wait.who for wait in outcome.waits]

    def wait(self, **duration):
        self.now += timedelta(**duration)
        return self

    def approve(self, person, **details):
        return self._review(person, Review.Verdict.APPROVE, **details)

    def object(self, person):
        return self._review(person, Review.Verdict.REQUEST_CHANGES, has_content=True)

    def ask(self, person, *, has_content=True):
        return self._review(person, Review.Verdict.COMMENT, has_content=has_content)

    def have_dismissed(self, person):
        return self._review(person, Review.Verdict.DISMISSED)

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

    def event(self, kind, person, **details):
        return self._add(
            "events", EventFact(kind, details.pop("at", self.wait(hours=1).now), person, **details)
        )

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
