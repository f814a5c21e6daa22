"""How far the background work on a repository has got."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from django.db.models import Count, Q
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pulls.models import Analysis, PullRequest, Repository, SyncState


@dataclass(frozen=True)
class Progress:
    is_busy: bool
    _sync: SyncState

    @classmethod
    def of(cls, repository: Repository) -> Self:
        # Jobs are read first: if none is left, everything after it is final.
        is_busy = Job.objects.unfinished().filter(scope=repository.job_scope).exists()
        return cls(is_busy, SyncState.objects.get(repository=repository))

    @property
    def is_first_sync(self) -> bool:
        return self.finished_at is None

    @property
    def finished_at(self) -> datetime | None:
        return self._sync.finished_at

    @property
    def paused_until(self) -> datetime | None:
        until = self._sync.paused_until
        return until if until and until > timezone.now() else None

    @property
    def error(self) -> str:
        return self._sync.error

    @property
    def stored(self) -> int:
        return self._counts["stored"]

    @property
    def analysed(self) -> int:
        """And routed."""
        return self._counts["analysed"]

    @property
    def failed(self) -> int:
        return self._counts["failed"]

    @property
    def total(self) -> int | None:
        expected = self._sync.open_total if self.is_first_sync else self.stored
        return None if expected is None else max(expected, self.stored)

    @cached_property
    def _counts(self) -> dict[str, int]:
        return (
            PullRequest.objects.open()
            .filter(repository=self._sync.pk)
            .aggregate(
                stored=Count("*"),
                analysed=Count("pk", filter=~Q(analysis=Analysis.PENDING) & ~Q(routed_epoch=0)),
                failed=Count("pk", filter=Q(analysis=Analysis.FAILED)),
            )
        )

    @property
    def is_filling(self) -> bool:
        """There is work that a person would want to watch. A routine pass is not."""
        return self.is_busy and (self.is_first_sync or self.analysed < self.stored)

    @property
    def steps_done(self) -> int:
        return self.stored + self.analysed

    @property
    def steps(self) -> int | None:
        """Each pull request is two steps: it is read, then analysed."""
        return 2 * self.total if self.total else None

    def __str__(self) -> str:
        if self.paused_until:
            return f"GitHub's rate limit was reached. Reading goes on at {self.paused_until:%H:%M} UTC"
        if self.total is None:
            return (
                f"Read {self.stored:,} pull requests, analysed {self.analysed:,}"
                if self.stored
                else "Connecting"
            )
        if self.stored < self.total:
            return f"Read {self.stored:,} of {self.total:,} pull requests, analysed {self.analysed:,}"
        return f"Analysed {self.analysed:,} of {self.total:,} pull requests"
