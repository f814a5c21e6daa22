"""A pass over a repository's issues, one request's worth at a time."""

from datetime import datetime
from enum import StrEnum

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from reviewhub.clients.github.errors import BadCursor, TooHeavy
from reviewhub.clients.github.issue_lists import LARGEST_PAGE, IssueLister, IssueListing, IssuePage
from reviewhub.clients.github.issues import IssueReader
from reviewhub.clients.github.transport import Transport
from reviewhub.pipeline.sync.github import OVERLAP, SWEEP_EVERY
from reviewhub.pipeline.sync.issue_store import ISSUES_AT_ONCE, IssueStore
from reviewhub.pulls import hints, work
from reviewhub.pulls.models import Issue, IssueSync

FIRST_PAGE_OF_CHANGES = 25  # It is mostly empty, and costs by its size.
PAGE_GROWTH = 5


class Step(StrEnum):
    """Of a sweep."""

    OPEN = "open"
    STRAGGLERS = "stragglers"
    CLOSED = "closed"


class IssuePass:
    """Changes come first, and then the sweep goes on. So news never waits for one that takes hours."""

    def __init__(self, state: IssueSync, transport: Transport, *, asked_at: datetime) -> None:
        self.state, self.repository, self._asked_at = state, state.repository, asked_at
        assert self.repository.github_id, "the pass over pull requests has identified it"
        address = (transport, self.repository.github_id, self.repository.full_name)
        self._lister, self._reader = IssueLister(*address), IssueReader(*address)
        self._store = IssueStore(self.repository)
        if state.has_token != transport.has_token:
            state.has_token = transport.has_token
            self._forget_places()

    def advance(self) -> bool:
        """Do a little, and save the position. True when the pass is over."""
        state = self.state
        try:
            if self._owes_changes:
                self._read_changes()
            elif self._owes_sweep:
                self._sweep()
        except TooHeavy:
            if state.page_size == 1 or not state.has_token:
                raise
            state.page_size //= 2
        except BadCursor:
            self._forget_places()
            state.save()
            raise
        else:
            state.problem = ""
        if state.swept_at:
            state.finished_at = state.caught_up_at
        state.save()
        return not (self._owes_changes or self._owes_sweep)

    @property
    def _owes_changes(self) -> bool:
        caught_up_at = self.state.caught_up_at
        return caught_up_at is not None and caught_up_at < self._asked_at

    @property
    def _owes_sweep(self) -> bool:
        started_at = self.state.sweep_started_at
        return bool(self.state.steps) or started_at is None or started_at < timezone.now() - SWEEP_EVERY

    def _forget_places(self) -> None:
        self.state.cursor, self.state.changes_cursor, self.state.read_in_step = "", "", 0

    def _read_changes(self) -> None:
        state = self.state
        assert state.watermark, "it is set when a first sweep begins"
        size = state.page_size if state.changes_cursor else min(state.page_size, FIRST_PAGE_OF_CHANGES)
        page = self._read(IssueListing.CHANGED, state.changes_cursor, size, since=state.watermark - OVERLAP)
        if not state.changes_cursor:
            state.next_watermark = page.served_at or timezone.now()
        state.changes_cursor = page.cursor
        if not page.cursor:  # only now has everything before its first page been seen
            state.watermark, state.caught_up_at = state.next_watermark, timezone.now()

    def _sweep(self) -> None:
        state = self.state
        if not state.steps:
            state.sweep_started_at = timezone.now()
            state.steps = [Step.OPEN, Step.STRAGGLERS, *([] if state.first_read_at else [Step.CLOSED])]
        steps = {
            Step.OPEN: self._read_open,
            Step.STRAGGLERS: self._read_stragglers,
            Step.CLOSED: self._read_closed,
        }
        if steps[state.steps[0]]():
            state.steps, state.cursor, state.read_in_step = state.steps[1:], "", 0
            if not (state.steps or state.first_read_at):
                state.first_read_at = timezone.now()
                state.save()
                work.request_advice_on_issues(self.repository)  # an original may have been read late

    def _read_open(self) -> bool:
        state = self.state
        page = self._read_on(IssueListing.OPEN)
        state.open_total = page.total
        if state.watermark is None:
            state.watermark, state.caught_up_at = page.served_at or timezone.now(), timezone.now()
        if not page.cursor:
            state.swept_at = timezone.now()
        return not page.cursor

    def _read_closed(self) -> bool:
        page = self._read_on(IssueListing.CLOSED)
        return not page.cursor or self.state.read_in_step >= settings.CLOSED_PULLS

    def _read_stragglers(self) -> bool:
        """No list tells of a deletion or a transfer, so those that a sweep lacked are asked for by number."""
        state = self.state
        shown = Q(state=Issue.State.OPEN)
        if state.has_token:
            shown |= Q(likely_repeats__issue__state=Issue.State.OPEN)
        unseen = self.repository.issues.filter(
            shown, last_seen_at__lt=state.sweep_started_at, number__gt=int(state.cursor or 0)
        )
        size = ISSUES_AT_ONCE if state.has_token else 1
        numbers = list(unseen.order_by("number").values_list("number", flat=True).distinct()[: size + 1])
        self._store.read(self._reader, numbers[:size])
        state.cursor = str(max(numbers[:size], default=0))
        return len(numbers) <= size

    def _read_on(self, listing: IssueListing) -> IssuePage:
        state = self.state
        page = self._read(listing, state.cursor, state.page_size)
        state.cursor, state.read_in_step = page.cursor, state.read_in_step + page.length
        return page

    def _read(
        self, listing: IssueListing, cursor: str, size: int, since: datetime | None = None
    ) -> IssuePage:
        page = self._lister.page(listing, cursor, size, since)
        for remote in page.issues:
            self._store.save(remote)
        hints.refresh_issues(self.repository, page.unreadable)
        self.state.page_size = min(self.state.page_size + PAGE_GROWTH, LARGEST_PAGE)
        return page
