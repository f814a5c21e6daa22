"""How much of a repository's past is known. Before that, a figure is unknown and not zero."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from django.db.models import Min

from reviewhub.insights.scope import Scope
from reviewhub.insights.wording import day_in_words
from reviewhub.pulls.models import Event, Origin, SyncState
from reviewhub.workflow.gathering import team_of

ALWAYS, NEVER = date.min, date.max


@dataclass(frozen=True)
class Knowledge:
    closings_since: date  # Every pull request that ended on this day or later is stored.
    reviews_since: date
    warnings: list[str]

    @classmethod
    def of(cls, scope: Scope) -> Self:
        sync = SyncState.objects.get(repository=scope.repository)
        reviews_since, lack = _reviews_since(scope)
        warnings = [lack] if lack else []
        if sync.finished_at is None:
            warnings.append("The first sync has not finished, so the counts are incomplete.")
        # Without the order, SQLite passes over the index and reads every pull request.
        if scope.pulls.filter(awaits_recount=True).order_by("closed_at").only("pk").first():
            warnings.append("Closed pull requests are being counted again for people new to the roster.")
        return cls(_closings_since(sync), reviews_since, warnings)

    @property
    def since(self) -> date:
        return max(self.closings_since, self.reviews_since)

    def limits(self, scope: Scope) -> list[str]:
        if self.closings_since == NEVER:
            return ["Closed pull requests have yet to be read, so the past is unknown."]
        if self.closings_since <= scope.first_day:
            return []
        return [
            f"Closed pull requests have been read back to {day_in_words(self.closings_since)}, "
            "so earlier days are unknown. An admin can read further back, under Roster, Candidates."
        ]


def _closings_since(sync: SyncState) -> date:
    if sync.has_older_pulls is None:
        return NEVER
    return sync.history_since.date() + timedelta(days=1) if sync.history_since else ALWAYS


def _reviews_since(scope: Scope) -> tuple[date, str]:
    """A source that gives none is trusted only once people review here."""
    repository = scope.repository
    if not team_of(repository.roster).roles:
        return (
            NEVER,
            "Nobody is on the roster, so no review counts as the project's. An admin can import one.",
        )
    if repository.reads_reviews:
        return ALWAYS, ""
    source = "Without a token, GitHub" if repository.is_on_github else "A git source"
    reviews = (Event.Kind.REVIEWED, Event.Kind.MARKED_READY)
    given = Event.objects.filter(repository=repository, kind__in=reviews, origin=Origin.HERE)
    if first := given.aggregate(at=Min("at"))["at"]:
        since = day_in_words(first.date())
        return first.date(), f"{source} gives no reviews. Only those given here count, from {since} on."
    return NEVER, (
        f"{source} gives no reviews, and none has been given here. "
        "Response times are unknown, and some of what waits on us may be with its author."
    )
