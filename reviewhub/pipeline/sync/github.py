"""A pass over a repository on GitHub, one request's worth at a time."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewhub.clients.github.errors import BadCursor, NameChanged, Rejected, TooHeavy, Unavailable
from reviewhub.clients.github.values import EVER, Listing, Page
from reviewhub.pipeline.sync import github_repository
from reviewhub.pipeline.sync.github_reading import GitHubReading
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, SyncState

LARGEST_PAGE = 25
FIRST_SCREENS = 100
MOST_FAILED_RETRIES = 3
SWEEP_EVERY = timedelta(days=1)
# Whatever it is stuck on, a pass this old is begun again.
LONGEST_PASS = timedelta(days=1)
# GitHub's lists lag a little behind its clock.
OVERLAP = timedelta(minutes=5)


class Step(StrEnum):
    IDENTIFY = "identify"
    BRANCH_CHECKS = "branch_checks"
    NEWEST = "newest"
    CHANGES = "changes"
    SWEEP = "sweep"
    STRAGGLERS = "stragglers"
    CLOSED = "closed"
    OLDER = "older"
    LABELS = "labels"
    PULSE = "pulse"
    RETRY = "retry"


class GitHubPass:
    """Each step's method does a little of its work, and returns True when none is left."""

    def __init__(self, repository: Repository, state: SyncState) -> None:
        self.repository, self.state = repository, state
        self.reading = GitHubReading(repository)
        self.transport, self.store = self.reading.transport, self.reading.store

    def advance(self) -> bool:
        """Do a little, and save the position. True when the pass is over."""
        state = self.state
        if not self._can_resume():
            state.started_at = timezone.now()
            self._go_to([Step.IDENTIFY])
        try:
            if self._take(Step(state.steps[0])):
                self._go_to(state.steps[1:])
        except TooHeavy:
            if not self._ask_for_less():
                raise
        except NameChanged:
            if not github_repository.refresh(self.repository, self.transport):
                raise
        except BadCursor:
            if state.steps[0] in (Step.CLOSED, Step.OLDER):
                state.closed_cursor = ""
            self._go_to(state.steps)
            state.save()
            raise
        if not state.steps:
            # Only now: a pass that stopped half-way has not seen everything before its first page.
            state.watermark, state.next_watermark = state.next_watermark or state.watermark, None
        state.save()
        return not state.steps

    def _can_resume(self) -> bool:
        started_at = self.state.started_at
        is_recent = started_at is not None and started_at > timezone.now() - LONGEST_PASS
        return bool(self.state.steps) and is_recent and not self._has_token_come_or_gone()

    def _has_token_come_or_gone(self) -> bool:
        return self.repository.reads_reviews != self.transport.has_token

    def _go_to(self, steps: list[Step]) -> None:
        self.state.steps, self.state.cursor, self.state.read_in_step = steps, "", 0

    def _take(self, step: Step) -> bool:
        methods: dict[Step, Callable[[], bool]] = {
            Step.IDENTIFY: self._identify,
            Step.BRANCH_CHECKS: self._read_branch_checks,
            Step.NEWEST: self._read_newest,
            Step.CHANGES: self._read_changes,
            Step.SWEEP: self._sweep,
            Step.STRAGGLERS: self._read_straggler,
            Step.CLOSED: self._read_closed,
            Step.OLDER: self._read_older,
            Step.LABELS: self._read_labels,
            Step.PULSE: self._take_pulse,
            Step.RETRY: self._retry,
        }
        return methods[step]()

    def _ask_for_less(self) -> bool:
        """False if there is no less to ask for."""
        state, step = self.state, self.state.steps[0]
        if not self.transport.has_token or step in (Step.IDENTIFY, Step.STRAGGLERS, Step.RETRY):
            return False
        if state.page_size > 1:
            state.page_size //= 2
            return True
        if step == Step.PULSE:
            self._go_to(state.steps[1:])  # stale checks are better than a pass that never ends
            return True
        return False

    def _identify(self) -> bool:
        repository, state = self.repository, self.state
        github_repository.refresh(repository, self.transport)
        if self._has_token_come_or_gone():
            repository.reads_reviews = self.transport.has_token
            state.steps, state.watermark = [], None  # everything must be read again
            with transaction.atomic():
                repository.save(update_fields=["reads_reviews"])
                state.save()
                if not repository.reads_reviews:
                    self.store.forget_what_needs_a_token()
        if state.watermark is None:
            state.closed_cursor, state.history_since, state.has_older_pulls = "", None, None
            work.request_history(repository)
        older = [Step.OLDER] if state.owes_history else []
        state.steps = [Step.IDENTIFY, *self._plan(), *older, Step.RETRY]
        return True

    def _plan(self) -> list[Step]:
        has_token = self.transport.has_token
        # The default branch comes first, so that nobody is blamed for what is red there too.
        branch_checks = [Step.BRANCH_CHECKS] if has_token else []
        if self.state.watermark is None:
            return [*branch_checks, Step.NEWEST, Step.SWEEP, Step.STRAGGLERS, Step.CLOSED, Step.LABELS]
        if self.state.swept_at is None or self.state.swept_at < timezone.now() - SWEEP_EVERY:
            return [*branch_checks, Step.CHANGES, Step.SWEEP, Step.STRAGGLERS, Step.LABELS]
        return [Step.CHANGES, Step.PULSE] if has_token else [Step.CHANGES]

    def _read_branch_checks(self) -> bool:
        self.state.default_branch_summary = self.reading.read_default_branch_checks()
        return True

    def _read_labels(self) -> bool:
        with suppress(Rejected, Unavailable):  # those that pull requests bear will do until tomorrow
            github_repository.save_labels(self.repository, self.reading.rest.labels())
        return True

    def _read_newest(self) -> bool:
        is_first_page = not self.state.cursor
        page = self._read(Listing.NEWEST_OPEN)
        if is_first_page and not page.cursor:
            # One page held them all, so none can have moved out of sight.
            self.state.steps = [step for step in self.state.steps if step != Step.SWEEP]
        return not page.cursor or self.state.read_in_step >= FIRST_SCREENS

    def _read_changes(self) -> bool:
        """One old pull request may only be out of place, so it takes a whole page without news to stop."""
        watermark = self.state.watermark or timezone.now()
        page = self._read(Listing.CHANGED, since=watermark - OVERLAP)
        has_news = any(pull.updated_at >= watermark for pull in page.pulls)
        return not page.cursor or (page.ends_too_old and not has_news)

    def _sweep(self) -> bool:
        return not self._read(Listing.ALL_OPEN).cursor

    def _read_closed(self) -> bool:
        self._read_back()
        return not self.state.has_older_pulls or self.state.read_in_step >= settings.CLOSED_PULLS

    def _read_older(self) -> bool:
        state = self.state
        if state.owes_history:  # an admin may have stopped it
            self._read_back()
        return not state.owes_history or state.read_in_step >= state.OLDER_PULLS_PER_PASS

    def _read_back(self) -> None:
        """They come by last update, and closing is one. So none that closed after the oldest is unseen."""
        state = self.state
        state.cursor = state.closed_cursor
        page = self._read(Listing.CLOSED)
        times = [state.history_since, *(pull.updated_at for pull in page.pulls)]
        state.history_since = min(filter(None, times), default=timezone.now()) if page.cursor else None
        state.closed_cursor, state.has_older_pulls = page.cursor, bool(page.cursor)

    def _read_straggler(self) -> bool:
        """Absent from a sweep is not closed, so each such pull request is asked for by number."""
        state = self.state
        unseen = self.repository.pulls.open().filter(last_seen_at__lt=state.started_at)
        pull = unseen.filter(number__gt=int(state.cursor or 0)).order_by("number").first()
        if pull is None:
            state.swept_at = state.started_at
            return True
        self._read_one(pull.number)
        state.cursor = str(pull.number)
        return False

    def _retry(self) -> bool:
        """Those that fail again go to the back of the line, and a few failures end the step."""
        state = self.state
        if state.read_in_step >= min(len(state.unread_numbers), MOST_FAILED_RETRIES):
            return True
        if not self._read_one(state.unread_numbers[0]):
            state.read_in_step += 1
        return False

    def _take_pulse(self) -> bool:
        state = self.state
        pulse = self.reading.checks.pulse(state.cursor, 4 * state.page_size)
        if not state.cursor and pulse.default_branch_summary not in (None, state.default_branch_summary):
            self._read_branch_checks()
        self.reading.read_checks(self.store.save_statuses(pulse.statuses))
        state.cursor = pulse.cursor
        self._grow_page()
        return not self.state.cursor

    def _read(self, listing: Listing, since: datetime = EVER) -> Page:
        state = self.state
        page = self.reading.pulls.page(listing, state.cursor, state.page_size, since)
        if not state.cursor and listing in (Listing.NEWEST_OPEN, Listing.CHANGED):
            # GitHub's clock, not its newest change: in a quiet spell, the overlap must move on too.
            newest = max((pull.updated_at for pull in page.pulls), default=state.started_at)
            state.next_watermark = page.served_at or newest
        if listing in (Listing.NEWEST_OPEN, Listing.ALL_OPEN) and page.total is not None:
            state.open_total = page.total
            state.save(update_fields=["open_total"])
        for pull in page.pulls:
            self._note(pull.number, is_read=self.store.save(pull))
        for number in page.unreadable:
            self.store.save_unreadable(number)
            self._note(number, is_read=False)
        numbers = [pull.number for pull in page.pulls]
        # No summary tells of a change in which checks are required, so the sweep reads them all.
        self.reading.read_checks(
            numbers if listing == Listing.ALL_OPEN else self.store.lacking_checks(numbers)
        )
        state.cursor = page.cursor
        state.read_in_step += len(page.pulls)
        self._grow_page()
        return page

    def _read_one(self, number: int) -> bool:
        """False if it has to be read again."""
        is_read = self.reading.read_pull(number)
        self.reading.read_checks(self.store.lacking_checks([number]))
        self._note(number, is_read=is_read)
        return is_read

    def _note(self, number: int, *, is_read: bool) -> None:
        others = [unread for unread in self.state.unread_numbers if unread != number]
        self.state.unread_numbers = others if is_read else [*others, number]

    def _grow_page(self) -> None:
        self.state.page_size = min(self.state.page_size + 1, LARGEST_PAGE)
