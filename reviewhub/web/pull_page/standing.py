"""Where a pull request stands: whose turn it is, and what holds it up."""

from collections import defaultdict
from functools import cached_property

from django.utils import timezone

from reviewers.models import Person, Role
from reviewhub.pulls.models import (
    CheckRun,
    Ci,
    Event,
    Expedite,
    Notice,
    Pool,
    PullRequest,
    RunState,
    Snooze,
    Task,
    Turn,
    Urgency,
)
from reviewhub.pulls.overlay import last_closing_or_reopening
from reviewhub.pulls.seldom import seldom_any
from reviewhub.web.pull_page.questions import QuestionView, open_questions
from reviewhub.workflow.actions.triage import can_be_reopened
from reviewhub.workflow.gathering import conventions_of, open_dependencies
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.turns.clocks import urgency

_POOLS = {Role.REVIEWER: [Pool.REVIEWERS], Role.COMMITTER: [Pool.REVIEWERS, Pool.COMMITTERS]}


class Standing:
    def __init__(self, pull: PullRequest, policy: Policy) -> None:
        self.pull, self._policy = pull, policy
        self.conventions = conventions_of(pull.repository)

    @property
    def own_turns(self) -> list[Turn]:
        return [turn for turn in self.pull.turns.all() if turn.person and turn.person == self._policy.person]

    @property
    def pool_turns(self) -> list[Turn]:
        """Those that the viewer could take."""
        role = None if self._policy.is_author_of(self.pull) else self._policy.role
        return [turn for turn in self.pull.turns.all() if role and turn.pool in _POOLS[role]]

    @property
    def task(self) -> Task | None:
        """What the viewer should do first."""
        return next((Task(turn.task) for turn in (*self.own_turns, *self.pool_turns)), None)

    @property
    def turns(self) -> list[tuple[Turn, Urgency, list[Person | None]]]:
        """The viewer's own come first. Each has the others who have the very same turn."""
        alike: dict[object, list[Turn]] = defaultdict(list)
        for turn in dict.fromkeys([*self.own_turns, *self.pull.turns.all()]):
            alike[turn.pool, turn.task, turn.reason, turn.since, turn.evidence_id].append(turn)
        # The stored urgency is the longest wait's, and spares a draft.
        most, now = Urgency(self.pull.urgency), timezone.now()
        return [
            (turn, min(most, urgency(now - turn.since, self.conventions)), [each.person for each in others])
            for turn, *others in alike.values()
        ]

    @cached_property
    def dependencies(self) -> list[int]:
        return open_dependencies(self.pull) if self.pull.is_open else []

    @cached_property
    def notices(self) -> list[Notice]:
        own = Notice.objects.filter(pull=self.pull, person=self._policy.person)
        return seldom_any(own.select_related("evidence__actor")) if self._policy.person else []

    @cached_property
    def snooze(self) -> Snooze | None:
        person = self._policy.person
        return Snooze.objects.in_force().filter(pull=self.pull, person=person).first() if person else None

    @property
    def expedite(self) -> Expedite | None:
        flag: Expedite | None = getattr(self.pull, "expedite", None)
        return flag if flag and flag.is_in_force and self.pull.is_open else None

    @cached_property
    def questions(self) -> list[QuestionView]:
        return open_questions(self.pull, self._policy)

    @property
    def question_to_answer(self) -> QuestionView | None:
        return next((view for view in self.questions if not view.why_not_answer), None)

    @property
    def is_ready_to_merge(self) -> bool:
        """By its reviews, CI and conflicts, of which the analysis knows nothing."""
        return any(turn.task == Task.MERGE for turn in self.pull.turns.all())

    @cached_property
    def failed_checks(self) -> list[CheckRun]:
        """A gate that waits for permission reports a failure too, but that is nothing to mend."""
        if not self.pull.ci or self.pull.ci == Ci.NEEDS_PERMISSION:
            return []
        runs = (run for row in self.pull.checks.filter(head=self.pull.head) for run in row.runs)
        in_order = sorted(runs, key=lambda run: run.recency)
        return [run for run in {run.name: run for run in in_order}.values() if run.state == RunState.FAILED]

    @cached_property
    def closing_as_duplicate(self) -> Event | None:
        return last_closing_or_reopening(self.pull) if can_be_reopened(self.pull) else None
