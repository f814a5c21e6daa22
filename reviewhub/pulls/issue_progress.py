"""How far reading a repository's issues has got, and why no further."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Count, Q
from django.utils import timezone

from reviewhub.pulls.models import Repository

FROM_GIT = "This repository is read through git, which has no issues."
NO_PERMISSION = "GitHub does not let the token read issues. Give it read access to Issues."


@dataclass(frozen=True)
class IssueProgress:
    """Costs two queries. `note` is the sentence for a page, and is empty when there is nothing to say."""

    is_from_git: bool
    stored: int  # The open ones.
    advised: int
    total: int | None  # As GitHub counts them, if it does.
    as_of: datetime | None  # Empty until all open ones have been read once.
    paused_until: datetime | None
    problem: str

    @classmethod
    def of(cls, repository: Repository) -> Self:
        columns = ("open_total", "finished_at", "problem")
        total, finished_at, problem, paused_until = Repository.objects.values_list(
            *(f"issue_sync__{name}" for name in columns), "sync__paused_until"
        ).get(pk=repository.pk)
        counts = repository.issues.open().aggregate(
            stored=Count("pk"), advised=Count("pk", filter=Q(advised_at__isnull=False))
        )
        return cls(
            is_from_git=not repository.is_on_github,
            total=total,
            as_of=finished_at,
            paused_until=paused_until if paused_until and paused_until > timezone.now() else None,
            problem=problem or "",
            **counts,
        )

    @property
    def is_reading(self) -> bool:
        """For the first time, so lists are still filling."""
        return not (self.is_from_git or self.as_of or self.problem)

    @property
    def is_complete(self) -> bool:
        """A count of issues can be trusted. Otherwise none stored does not mean that there are none."""
        return bool(self.stored) if self.is_from_git else self.as_of is not None

    @property
    def note(self) -> str:
        if self.is_from_git and not self.stored:
            return FROM_GIT
        if self.problem:
            return self.problem
        if self.is_reading:
            return self._first_reading
        if self.advised < self.stored:
            return f"Suggestions are ready for {self.advised:,} of {self.stored:,} open issues."
        return ""

    @property
    def _first_reading(self) -> str:
        if self.paused_until:
            return (
                f"GitHub's rate limit was reached. Reading issues goes on at {self.paused_until:%H:%M} UTC."
            )
        if self.total:
            return f"Read {self.stored:,} of {max(self.total, self.stored):,} open issues."
        if self.stored:
            return f"Still reading issues: {self.stored:,} open ones so far."
        return "Issues have not been read yet. Pull requests come first."
