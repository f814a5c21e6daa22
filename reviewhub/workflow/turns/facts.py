"""What the turn rules read, as plain values. People are ids, and None is a deleted account."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, CheckRun, Event, PullRequest, Review


def pointer() -> Any:
    """A row's id, to link to. It depends on the order of arrival, so it never sorts or compares."""
    return field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class DismissalFact:
    at: datetime
    former_verdict: str = ""
    by: int | None = None
    is_by_push: bool = False


@dataclass(frozen=True)
class ReviewFact:
    person: int | None
    verdict: Review.Verdict
    at: datetime
    head: str
    has_content: bool = False  # A body, or a new thread.
    is_hand_off: bool = False
    counts_on_github: bool = False
    dismissal: DismissalFact | None = None
    review_id: int | None = pointer()
    event_id: int | None = pointer()

    @property
    def original_verdict(self) -> str:
        return self.dismissal.former_verdict if self.dismissal else self.verdict


@dataclass(frozen=True)
class EventFact:
    kind: Event.Kind
    at: datetime
    actor: int | None = None
    person: int | None = None
    subject: str = ""
    text: str = ""
    head: str = ""
    is_from_here: bool = False
    time_is_estimate: bool = False
    event_id: int | None = pointer()


@dataclass(frozen=True)
class AssignmentFact:
    person: int
    kind: Assignment.Kind
    at: datetime


@dataclass(frozen=True)
class EscalationFact:
    deciders: Set[int]
    at: datetime
    ended_at: datetime | None = None
    event_id: int | None = pointer()


@dataclass(frozen=True)
class DiffFact:
    """One head's diff against its merge base."""

    base: str
    exact: str
    changed_lines: str


@dataclass(frozen=True)
class OwnerRule:
    """A line of CODEOWNERS that decides some of the changed files."""

    pattern: str
    names: Sequence[str]
    people: Sequence[int] = ()

    @property
    def names_a_team(self) -> bool:
        return any("/" in name for name in self.names)


@dataclass(frozen=True)
class Facts:
    author: int | None
    head: str
    created_at: datetime
    title: str = ""
    state: PullRequest.State = PullRequest.State.OPEN
    closed_at: datetime | None = None
    last_active_at: datetime | None = None  # Only a stale bot goes by this.
    is_draft: bool = False
    bots: Set[int] = frozenset()
    sponsor: int | None = None  # The person behind a bot's pull request.
    created_at_is_estimate: bool = False
    reviews_are_known: bool = True
    labels: Sequence[str] = ()
    areas: Set[int] = frozenset()
    code_owners: Sequence[OwnerRule] = ()
    open_dependencies: Sequence[int] = ()
    reviews: Sequence[ReviewFact] = ()
    events: Sequence[EventFact] = ()
    assignments: Sequence[AssignmentFact] = ()
    escalations: Sequence[EscalationFact] = ()
    diffs: Mapping[str, DiffFact] = field(default_factory=dict)
    is_reading_head: bool = False  # Its diff is missing only because a worker has yet to get to it.

    has_conflict: bool | None = False
    conflict_seen_at: datetime | None = None
    past_conflicts: Sequence[Sequence[datetime]] = ()  # Each one's start and end.
    merges_itself: bool = False
    github_gate: str = ""
    has_ci: bool = False
    checks: Mapping[str, Sequence[CheckRun]] = field(default_factory=dict)  # By head. Absent is unknown.
    failing_on_base: Set[str] = frozenset()


@dataclass(frozen=True)
class Team:
    """The active roster, without bots."""

    roles: Mapping[int, Role]
    away: Set[int] = frozenset()
    unwilling: Set[int] = frozenset()  # They keep their rights, but are handed no work.
    areas: Mapping[int, Set[int]] = field(default_factory=dict)  # By person.
