"""Reads single things from GitHub and stores them, for a pass and for a refresh alike."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from reviewhub.clients.github.checks import ChecksReader
from reviewhub.clients.github.errors import NameChanged, NotFound, Rejected, TooHeavy, Unavailable
from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.clients.github.issues import IssueReader
from reviewhub.clients.github.rest import RestReader, find_repository
from reviewhub.clients.github.values import PullReader
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import github_checks, store
from reviewhub.pipeline.sync.github_store import GitHubStore
from reviewhub.pulls.models import Repository

HEADS_AT_ONCE = 25
MOST_HEADS_GIVEN_UP = 3


class GitHubReading:
    def __init__(self, repository: Repository) -> None:
        if not access.is_on_our_github(repository):
            raise Rejected(f"It was added from {repository.location}. Set REVIEWHUB_GITHUB_URL to that site.")
        self.repository = repository
        self.transport = access.github(repository.full_name)
        self.store = GitHubStore(repository)

    @property
    def pulls(self) -> PullReader:
        if self.transport.has_token:
            return GraphQLReader(self.transport, self._github_id, self.repository.full_name)
        return self.rest

    @property
    def rest(self) -> RestReader:
        return RestReader(self.transport, self._github_id)

    @property
    def issues(self) -> IssueReader:
        return IssueReader(self.transport, self._github_id, self.repository.full_name)

    @cached_property
    def checks(self) -> ChecksReader:
        return ChecksReader(self.transport, self._github_id, self.repository.full_name)

    def read_pull(self, number: int) -> bool:
        """False if it has to be read again."""
        try:
            return self.store.save(self.pulls.pull(number))
        except NameChanged:
            raise
        except (Rejected, Unavailable) as error:
            # If the trouble is not with this pull request alone, this raises.
            find_repository(self.transport, self.repository.full_name, self.repository.github_id)
            if is_gone := isinstance(error, NotFound):
                self.store.save_disappearance(number)
            else:
                self.store.save_unreadable(number)
            return is_gone

    def read_checks(self, numbers: Iterable[int]) -> None:
        """Those that cannot be read keep their last value, and the next pulse finds them again."""
        if not self.transport.has_token:
            return
        wanted = self.repository.pulls.open().filter(number__in=numbers).order_by("-updated_at")
        remaining, size, given_up = list(wanted.values_list("number", flat=True)), HEADS_AT_ONCE, 0
        while (batch := remaining[:size]) and given_up < MOST_HEADS_GIVEN_UP:
            try:
                if not self._read_checks_at_once(batch):
                    return  # probably a missing permission, and asking on would only spend the quota
            except TooHeavy:
                if len(batch) > 1:
                    size = len(batch) // 2
                    continue
                given_up += 1
            del remaining[: len(batch)]

    def read_default_branch_checks(self) -> str:
        """Returns their summary, or nothing if they could not be read."""
        try:
            remote = self.checks.of_default_branch()
        except NameChanged:
            raise
        except (Rejected, Unavailable):
            return ""
        if remote:
            github_checks.save_default_branch(self.repository, remote)
        return remote.summary if remote else ""

    def _read_checks_at_once(self, numbers: Sequence[int]) -> bool:
        """False if none could be read."""
        try:
            found = self.checks.of_pulls(numbers)
        except (NameChanged, TooHeavy):
            raise
        except (Rejected, Unavailable):
            return False
        for number, remote in found.items():
            with store.isolated(self.repository, number):
                github_checks.save(self.repository, number, remote)
        return bool(found)

    @property
    def _github_id(self) -> int:
        assert self.repository.github_id, "every pass begins by identifying the repository"
        return self.repository.github_id
