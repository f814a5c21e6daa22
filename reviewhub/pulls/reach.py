"""How far back a repository's stored history goes, and what it lacks."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from reviewers.models import Roster
from reviewhub.pulls.models import PullRequest, Repository, SyncState


@dataclass(frozen=True)
class Reach:
    sync: SyncState

    @classmethod
    def of_each(cls, roster: Roster) -> list["Reach"]:
        states = SyncState.objects.filter(repository__roster=roster).select_related("repository")
        return [cls(state) for state in states.order_by("repository__full_name")]

    @property
    def repository(self) -> Repository:
        return self.sync.repository

    @property
    def is_unread(self) -> bool:
        return self.sync.has_older_pulls is None

    @property
    def lacks_reviews(self) -> bool:
        return self.is_unread or not self.repository.reads_reviews

    @property
    def paused_until(self) -> datetime | None:
        until = self.sync.paused_until
        return until if until and until > timezone.now() else None

    @property
    def closed_count(self) -> int:
        return self.repository.pulls.exclude(state=PullRequest.State.OPEN).count()

    @property
    def extent(self) -> str:
        if self.is_unread:
            return "Its closed pull requests have not been read yet."
        if since := self.sync.history_since:
            return f"Complete after {since.day} {since:%B %Y}; older work may be missing."
        return "Its whole history has been read."

    @property
    def gaps(self) -> list[str]:
        gaps = []
        if not self.repository.is_on_github:
            gaps.append("Read from git: merges are inferred, and only reviews given in ReviewHub are known.")
        elif not (self.repository.reads_reviews or self.is_unread):
            gaps.append("Without a token, reviews on GitHub cannot be read.")
        if unread := len(self.sync.unread_numbers):
            gaps.append(f"GitHub has yet to give all of {unread:,} of its pull requests.")
        return gaps

    def __str__(self) -> str:
        return " ".join([f"{self.repository}:", self.extent, *self.gaps])
