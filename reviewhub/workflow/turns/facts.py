"""What the turn rules read, as plain values. People are ids, and None is a deleted account."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, PullRequest, Review


@dataclass(frozen=True)
class ReviewFact:
    person: int | None
    verdict: Review.Verdict
    at: datetime
    head: str
    has_content: bool = False  # A body, or a new thread.
    is_hand_off: bool = False


@dataclass(frozen=True)
class EventFact:
    kind: Event.Kind
    at: datetime
    actor: int | None = None
    subject: str = ""
    text: str = ""
    head: str = ""
    time_is_estimate: bool = False


@dataclass(frozen=True)
class AssignmentFact:
    person: int
    kind: Assignment.Kind
    at: datetime


@dataclass(frozen=True)
class DiffFact:
    """One head's diff against its merge base."""

    base: str
    exact: str
    changed_lines: str


@dataclass(frozen=True)
class Facts:
    author: int | None
    head: str
    created_at: datetime
    title: str = ""
    state: PullRequest.State = PullRequest.State.OPEN
    is_draft: bool = False
    author_is_bot: bool = False
    created_at_is_estimate: bool = False
    reviews_are_known: bool = True
    has_conflict: bool = False
    labels: Sequence[str] = ()
    open_dependencies: Sequence[int] = ()
    reviews: Sequence[ReviewFact] = ()
    events: Sequence[EventFact] = ()
    assignments: Sequence[AssignmentFact] = ()
    diffs: Mapping[str, DiffFact] = field(default_factory=dict)


@dataclass(frozen=True)
class Team:
    """The active roster, without bots."""

    roles: Mapping[int, Role]
    away: Set[int] = frozenset()


@dataclass(frozen=True)
class Conventions:
    """A project's habits. Labels and markers are in lower case."""

    draft_markers: Set[str] = frozenset({"wip", "dnm", "draft", "do not merge"})
    hold_labels: Set[str] = frozenset({"hold", "on-hold", "on hold", "do-not-merge", "do-not-merge/hold"})
    rfc_label: str = "rfc-required"
    action_label: str = "action-required"
    patience: timedelta = timedelta(days=7)
