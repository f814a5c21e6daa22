from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db import models
from pydantic import TypeAdapter

from reviewhub.pulls.models.pull_requests import PullRequest


class RunState(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    RUNNING = "running"
    CANCELLED = "cancelled"
    NEEDS_APPROVAL = "needs_approval"  # A fork's workflow, until a maintainer lets it run.


@dataclass(frozen=True)
class CheckRun:
    name: str
    state: RunState
    started_at: datetime
    ended_at: datetime | None = None
    is_required: bool = False  # By GitHub's branch protection.
    url: str = ""

    @property
    def recency(self) -> tuple[datetime, bool]:
        """Of two runs that started together, the cancelled one made way for the other."""
        return self.started_at, self.state != RunState.CANCELLED


_RUNS = TypeAdapter(list[CheckRun])


class HeadChecks(models.Model):
    """Every run of every check on one head. A large project has a hundred, so they share a row."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="checks")
    head = models.CharField(max_length=64)
    summary = models.TextField(blank=True, help_text="GitHub's, as it was when the runs were read.")
    stored_runs = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name_plural = "head checks"
        constraints = [models.UniqueConstraint(fields=["pull", "head"], name="one_set_of_checks_per_head")]

    def __str__(self) -> str:
        return f"Checks of {self.head[:8]}"

    @property
    def runs(self) -> list[CheckRun]:
        return _RUNS.validate_python(self.stored_runs)

    @runs.setter
    def runs(self, runs: Iterable[CheckRun]) -> None:
        self.stored_runs = _RUNS.dump_python(list(runs), mode="json", exclude_defaults=True)
