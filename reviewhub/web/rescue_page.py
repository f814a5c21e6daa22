"""Arranges one page of the rescue list, as rows of the queue."""

from dataclasses import dataclass
from functools import cached_property

from django.core.paginator import Paginator

from reviewers.models import Role
from reviewers.picks import Standing
from reviewhub.insights import rescue
from reviewhub.insights.rescue import Rescue
from reviewhub.insights.scope import Scope
from reviewhub.pulls import queue
from reviewhub.pulls.models import Pool, Stage, Task, Turn
from reviewhub.pulls.progress import Progress
from reviewhub.pulls.promises import Promise
from reviewhub.pulls.related import warnings_for
from reviewhub.web.queue_rows import Row
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel
from reviewhub.workflow.policy import Policy

PAGE_SIZE = 25
SHORT_NAMES = {
    Promise.STALE: "Going stale",
    Promise.EXPEDITE: "Flag expired",
    Promise.QUESTION: "Question",
    Promise.APPROVED: "Unmerged",
    Promise.OVERDUE: "Overdue",
}

_CLAIMABLE = (Task.REVIEW, Task.REVIEW_AGAIN, Task.FINAL_LOOK)


@dataclass(frozen=True, kw_only=True)
class RescueRow(Row):
    rescue: Rescue
    policy: Policy

    @cached_property
    def turn(self) -> Turn | None:
        return next(iter(self.rescue.turns), None)

    @property
    def reasons(self) -> list[tuple[Promise, str, str]]:
        return [(promise, SHORT_NAMES[promise], reason) for promise, reason in self.rescue.reasons]

    @property
    def may_claim(self) -> bool:
        pools = Pool.values if self.policy.role == Role.COMMITTER else [Pool.REVIEWERS]
        is_offered = any(turn.pool in pools and turn.task in _CLAIMABLE for turn in self.rescue.turns)
        is_theirs = self.viewer in self.panel.reviewers
        return is_offered and not is_theirs and not self.policy.why_not_claim(self.pull)

    @property
    def may_assign_guess(self) -> bool:
        guess = self.guess
        is_colleague = guess and guess.standing != Standing.OFF_ROSTER and guess.person != self.viewer
        return bool(is_colleague and self._has(Task.REVIEW) and not self.policy.why_not_assign(self.pull))

    @property
    def may_start_ci(self) -> bool:
        return self._has(Task.START_CI) and not self.policy.why_not_start_ci(self.pull)

    @property
    def may_merge(self) -> bool:
        return self._has(Task.MERGE) and self.policy.role == Role.COMMITTER

    @property
    def may_comment(self) -> bool:
        """Any activity on GitHub starts a stale bot's count again."""
        return Promise.STALE in self.rescue.promises and bool(self.policy.role and self.pull.github_url)

    def _has(self, task: Task) -> bool:
        return any(turn.task == task for turn in self.rescue.turns)


class RescuePage:
    def __init__(self, scope: Scope, only: Promise | None, number: str | None) -> None:
        self._scope, self.only = scope, only
        self.policy = Policy.of(scope.viewer, scope.repository)
        self.page = Paginator(queue.with_people(rescue.listed(scope, only)), PAGE_SIZE).get_page(number)

    @cached_property
    def rows(self) -> list[RescueRow]:
        scope, pulls = self._scope, list(self.page)
        team, warnings = team_of(scope.repository.roster), warnings_for(pulls)
        for pull in pulls:
            pull.repository = scope.repository
        return [
            RescueRow(
                pull,
                Panel(pull, team),
                scope.viewer,
                warnings[pull.pk],
                [label.name for label in pull.labels.all()],
                pull.expedite_in_force,
                rescue=each,
                policy=self.policy,
            )
            for pull, each in zip(pulls, rescue.rescues(scope, pulls), strict=True)
        ]

    @property
    def is_incomplete(self) -> bool:
        """An empty list is then no all-clear."""
        is_synced = Progress.of(self._scope.repository).finished_at is not None
        return not is_synced or self._scope.pulls.open().filter(stage=Stage.UNKNOWN).exists()
