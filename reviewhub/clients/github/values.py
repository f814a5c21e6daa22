"""What GitHub says, whichever API said it. None for an account means that it was deleted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Literal, Protocol

State = Literal["open", "closed", "merged"]

OWN_CHECK = "ReviewHub"  # It reports findings, and is no part of CI.
EVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Account:
    id: int
    login: str
    is_bot: bool


@dataclass(frozen=True)
class RemoteRepository:
    id: int
    full_name: str
    default_branch: str
    is_public: bool


@dataclass(frozen=True)
class RemoteDismissal:
    """Empty where the timeline does not tell of it."""

    at: datetime | None = None
    by: Account | None = None
    former_verdict: str = ""
    is_by_push: bool = False


@dataclass(frozen=True)
class RemoteReview:
    id: str
    author: Account | None
    verdict: str
    body: str
    head: str
    at: datetime
    counts: bool = False  # Its writer has write access.
    dismissal: RemoteDismissal | None = None
    first_comments: Sequence[str] = ()  # Of the threads that it opens.
    replies: Sequence[str] = ()


@dataclass(frozen=True)
class RemoteEvent:
    id: str
    kind: str
    at: datetime
    actor: Account | None
    person: Account | None = None
    subject: str = ""
    text: str = ""
    head: str = ""
    review_id: str = ""  # Of the review that it dismissed.


@dataclass(frozen=True)
class RemoteComment:
    author: Account | None
    body: str
    at: datetime
    url: str = ""


@dataclass(frozen=True)
class RemoteThread:
    path: str
    line: int | None  # In the head. None on a removed line, an outdated one, or a whole file.
    is_resolved: bool
    comments: Sequence[RemoteComment]  # At least one, and no drafts.


@dataclass(frozen=True)
class Discussion:
    """Always whole: a part of it would give wrong verdicts."""

    reviews: Sequence[RemoteReview]
    events: Sequence[RemoteEvent]
    threads: Sequence[RemoteThread] = ()
    # Who last asked each reviewer.
    requesters: Mapping[Account, Account | None] = field(default_factory=dict)

    @property
    def open_threads(self) -> int:
        return sum(not thread.is_resolved for thread in self.threads)


@dataclass(frozen=True)
class Status:
    """What changes without changing a pull request's time of update."""

    number: int
    head: str
    has_conflict: bool | None  # None while GitHub is working it out.
    checks_summary: str | None  # None if GitHub would not say.


@dataclass(frozen=True)
class Pulse:
    statuses: Sequence[Status]
    default_branch_summary: str | None
    cursor: str  # Empty after the last page.


@dataclass(frozen=True)
class RemoteRun:
    name: str
    state: str
    started_at: datetime | None  # None while it is queued.
    ended_at: datetime | None = None
    is_required: bool = False
    url: str = ""


@dataclass(frozen=True)
class RemoteChecks:
    head: str
    summary: str  # Empty if it cannot be relied on to change with the runs.
    runs: Sequence[RemoteRun]


@dataclass(frozen=True)
class ReviewRequest:
    reviewer: Account
    is_for_code_owner: bool = False


@dataclass(frozen=True)
class RemotePull:
    number: int
    title: str
    body: str
    author: Account | None
    state: State
    is_draft: bool
    base_branch: str
    head_branch: str
    head: str
    merge_commit: str
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    labels: Sequence[str]
    assignees: Sequence[Account]
    requests: Sequence[ReviewRequest]
    # The REST list lacks these.
    committed_at: datetime | None = None
    committer: Account | None = None
    gate: str = ""  # What GitHub's own rule on reviews says.
    merges_itself: bool = False
    has_conflict: bool | None = None  # None also while GitHub is working it out.
    discussion: Discussion | None = None


class Listing(Enum):
    NEWEST_OPEN = auto()
    ALL_OPEN = auto()  # By creation, an order that activity cannot disturb.
    CHANGED = auto()  # In every state, or closings would never be seen.
    CLOSED = auto()


@dataclass(frozen=True)
class Page:
    pulls: Sequence[RemotePull]
    unreadable: Sequence[int]  # Listed, but nothing more than the number could be had.
    cursor: str  # Empty after the last page.
    served_at: datetime | None  # By GitHub's clock.
    ends_too_old: bool  # Its last row was left out, as older than was asked for.
    total: int | None = None


class PullReader(Protocol):
    def page(self, listing: Listing, cursor: str, size: int, since: datetime = EVER) -> Page:
        """Leaves out those last updated before `since`."""

    def pull(self, number: int) -> RemotePull: ...

    def pulls(self, numbers: Sequence[int]) -> list[RemotePull]:
        """Those that can be had whole from one request. Ask for each of the others by itself."""
