"""How far the background work on a repository has got."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Count, Q
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pulls.models import Analysis, Repository, SyncState


@dataclass(frozen=True)
class Progress:
    is_busy: bool
    is_first_sync: bool
    stored: int
    analysed: int  # And routed.
    failed: int
    total: int | None
    finished_at: datetime | None
    paused_until: datetime | None
    error: str

    @classmethod
    def of(cls, repository: Repository) -> Self:
        # Jobs are read first: if none is left, everything after it is final.
        is_busy = Job.objects.unfinished().filter(scope=repository.job_scope).exists()
        sync = SyncState.objects.get(repository=repository)
        counts = repository.pulls.open().aggregate(
            stored=Count("pk"),
            analysed=Count("pk", filter=~Q(analysis=Analysis.PENDING) & ~Q(routed_epoch=0)),
            failed=Count("pk", filter=Q(analysis=Analysis.FAILED)),
        )
        is_first_sync = sync.finished_at is None
        expected = sync.open_total if is_first_sync else counts["stored"]
        return cls(
            is_busy=is_busy,
            is_first_sync=is_first_sync,
            total=None if expected is None else max(expected, counts["stored"]),
            finished_at=sync.finished_at,
            paused_until=sync.paused_until
            if sync.paused_until and sync.paused_until > timezone.now()
            else None,
            error=sync.error,
            **counts,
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
