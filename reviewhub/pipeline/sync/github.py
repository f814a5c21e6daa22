"""A pass over a repository on GitHub, one request's worth at a time."""

from collections.abc import Callable
from datetime import datetime, timedelta
from enum import StrEnum

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from reviewhub.clients.github.errors import NotFound, Rejected, TooHeavy
from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.clients.github.rest import RestReader, find_repository
from reviewhub.clients.github.values import Listing, Page, PullReader
from reviewhub.pipeline import access
from reviewhub.pipeline.sync.github_store import GitHubStore
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, SyncState

LARGEST_PAGE = 25
FIRST_SCREENS = 100
SWEEP_EVERY = timedelta(days=1)
# GitHub's lists lag a little behind its clock.
OVERLAP = timedelta(minutes=5)


class Step(StrEnum):
    IDENTIFY = "identify"
    NEWEST = "newest"
    CHANGES = "changes"
    SWEEP = "sweep"
    STRAGGLERS = "stragglers"
    CLOSED = "closed"
    PULSE = "pulse"


class GitHubPass:
    def __init__(self, repository: Repository, state: SyncState) -> None:
        self.repository, self.state = repository, state
        self.transport = access.github()

    def advance(self) -> bool:
        """Take one step and save the position. True when the pass is over."""
        state = self.state
        if not state.steps or self.repository.reads_reviews != self.transport.has_token:
            state.steps, state.started_at = [Step.IDENTIFY], timezone.now()
            state.cursor, state.read_in_step = "", 0
        steps: dict[Step, Callable[[], bool]] = {
            Step.IDENTIFY: self._identify,
            Step.NEWEST: self._read_newest,
            Step.CHANGES: self._read_changes,
            Step.SWEEP: self._sweep,
            Step.STRAGGLERS: self._read_straggler,
            Step.CLOSED: self._read_closed,
            Step.PULSE: self._take_pulse,
        }
        try:
            if steps[Step(state.steps[0])]():
                state.steps, state.cursor, state.read_in_step = state.steps[1:], "", 0
        except TooHeavy:
            if state.page_size == 1 or state.steps[0] == Step.IDENTIFY or not self.transport.has_token:
                raise
            state.page_size //= 2
        if not state.steps:
            # Only now: a pass that stopped half-way has not seen everything before its first page.
            state.watermark, state.next_watermark = state.next_watermark or state.watermark, None
        state.save()
        return not state.steps

    def _identify(self) -> bool:
        repository, state = self.repository, self.state
        if not access.is_on_our_github(repository):
            raise Rejected(f"It was added from {repository.location}. Set REVIEWHUB_GITHUB_URL to that site.")
        remote = find_repository(self.transport, repository.full_name, repository.github_id)
        if remote.full_name != repository.full_name:
            if (
                Repository.objects.exclude(pk=repository.pk)
                .filter(full_name__iexact=remote.full_name)
                .exists()
            ):
                raise Rejected(
                    f"It is now called {remote.full_name}, and another repository here has that name."
                )
            repository.former_name, repository.full_name = repository.full_name, remote.full_name
        if repository.reads_reviews != self.transport.has_token:
            state.watermark = state.next_watermark = None  # with a token there is more to read
        repository.github_id, repository.is_public = remote.id, remote.is_public
        repository.location, repository.default_branch = (
            access.clone_url(remote.full_name),
            remote.default_branch,
        )
        repository.reads_reviews = self.transport.has_token
        repository.save(
            update_fields=[
                *("github_id", "full_name", "former_name", "location"),
                *("default_branch", "is_public", "reads_reviews"),
            ]
        )
        state.steps = [Step.IDENTIFY, *self._plan()]
        if state.watermark is None:
            work.request_history(repository)
        return True

    def _plan(self) -> list[Step]:
        if self.state.watermark is None:
            return [Step.NEWEST, Step.SWEEP, Step.STRAGGLERS, Step.CLOSED]
        if self.state.swept_at is None or self.state.swept_at < timezone.now() - SWEEP_EVERY:
            return [Step.CHANGES, Step.SWEEP, Step.STRAGGLERS]
        return [Step.CHANGES, Step.STRAGGLERS, Step.PULSE] if self.transport.has_token else [Step.CHANGES]

    def _read_newest(self) -> bool:
        page = self._read(Listing.NEWEST_OPEN)
        if not page.cursor and self.state.read_in_step <= len(page.pulls):
            # One page held them all, so none can have moved out of sight.
            self.state.steps.remove(Step.SWEEP)
            self.state.swept_at = self.state.started_at
        return not page.cursor or self.state.read_in_step >= FIRST_SCREENS

    def _read_changes(self) -> bool:
        page = self._read(Listing.CHANGED)
        horizon = (self.state.watermark or timezone.now()) - OVERLAP
        return not page.cursor or any(pull.updated_at < horizon for pull in page.pulls)

    def _sweep(self) -> bool:
        if self._read(Listing.ALL_OPEN).cursor:
            return False
        self.state.swept_at = self.state.started_at
        return True

    def _read_closed(self) -> bool:
        return not self._read(Listing.CLOSED).cursor or self.state.read_in_step >= settings.CLOSED_PULLS

    def _read_straggler(self) -> bool:
        """Ask by number for one that a sweep did not list, or that could not be read. Absent is not closed."""
        state = self.state
        unseen = Q(last_seen_at__lt=state.swept_at or state.started_at)
        troubled = ~Q(sync_problem="") & Q(last_seen_at__lt=state.started_at)
        pulls = self.repository.pulls.open().filter(unseen | troubled, number__gt=int(state.cursor or 0))
        pull = pulls.order_by("number").first()
        if pull is None:
            return True
        store = GitHubStore(self.repository)
        try:
            store.save_pulls([self._reader().pull(pull.number)])
        except NotFound:
            # The same answer comes when the token loses the whole repository. Then this raises.
            find_repository(self.transport, self.repository.full_name, self.repository.github_id)
            store.save_disappearance(pull.pk)
        state.cursor = str(pull.number)
        return False

    def _take_pulse(self) -> bool:
        statuses, self.state.cursor = self._graphql().statuses(self.state.cursor, 4 * self.state.page_size)
        GitHubStore(self.repository).save_statuses(statuses)
        self._grow_page()
        return not self.state.cursor

    def _read(self, listing: Listing) -> Page:
        state = self.state
        page = self._reader().page(listing, state.cursor, state.page_size)
        if not state.cursor and listing in (Listing.NEWEST_OPEN, Listing.CHANGED):
            state.next_watermark = self._newest_change(page)
        if listing in (Listing.NEWEST_OPEN, Listing.ALL_OPEN) and page.total is not None:
            state.open_total = page.total
            state.save(update_fields=["open_total"])
        GitHubStore(self.repository).save_pulls(page.pulls)
        state.cursor = page.cursor
        state.read_in_step += len(page.pulls)
        self._grow_page()
        return page

    def _newest_change(self, page: Page) -> datetime | None:
        return max((pull.updated_at for pull in page.pulls), default=self.state.started_at)

    def _grow_page(self) -> None:
        self.state.page_size = min(self.state.page_size + 1, LARGEST_PAGE)

    def _reader(self) -> PullReader:
        if self.transport.has_token:
            return self._graphql()
        return RestReader(self.transport, self.repository.github_id or 0)

    def _graphql(self) -> GraphQLReader:
        return GraphQLReader(self.transport, self.repository.github_id or 0, self.repository.full_name)
