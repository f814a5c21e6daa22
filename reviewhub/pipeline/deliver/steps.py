"""What a write is made of, and the way to GitHub for one pull request or issue."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from reviewers.models import Person
from reviewhub.analysis.secrets import mask
from reviewhub.clients.github.errors import Rejected, Unavailable
from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.clients.github.rest import RestReader
from reviewhub.clients.github.transport import Transport
from reviewhub.clients.github.values import Account, RemotePull
from reviewhub.clients.github.writer import Receipt, Writer
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import echoes
from reviewhub.pipeline.sync.github_store import GitHubStore
from reviewhub.pulls.models import Event, PullRequest, Topic, Write

Tried = Mapping[str, Write]  # The steps that were sent, whether or not they arrived.


class NotToBeSent(Exception):
    """It is nobody's refusal: there is nothing to tell GitHub, or no way to. The message says why."""


class PlanAgain(Rejected):
    """GitHub refused a step, and the plan has another way to say the same."""


@dataclass(frozen=True)
class Step:
    """One request. Its name tells it from the others of its delivery, also on a later try."""

    name: str
    send: Callable[[], Receipt]
    echo: str = ""  # The key by which `echoes` will know it.
    speaker: Person | None = None  # Whose token it carries, if not ours.
    baseline: int = 0
    starts_ci: bool = False


class TopicLine(ABC):
    """Lasts for one step, so what it has seen of GitHub is fresh."""

    def __init__(self, topic: Topic) -> None:
        self.topic, self.repository, self.number = topic, topic.repository, topic.number

    @cached_property
    def writer(self) -> Writer:
        return Writer(self._transport, self._github_id)

    @cached_property
    def account(self) -> Account:
        return access.own_account(self.repository.full_name)

    def writer_for(self, speaker: Person | None) -> Writer:
        return Writer(access.github_as(speaker), self._github_id) if speaker else self.writer

    @property
    @abstractmethod
    def known_until(self) -> datetime:
        """By GitHub's clock. What happened before it is no echo of a write that is made now."""

    @abstractmethod
    def read_back(self) -> None:
        """Settle each write whose echo has come."""

    # Steps that several plans have

    def comment(self, text: str, *, speaker: Person | None = None) -> Step:
        writer, echo = self.writer_for(speaker), echoes.key(Event.Kind.COMMENTED, text)
        return Step("comment", lambda: writer.comment(self.number, text), echo, speaker)

    def add_label(self, name: str) -> Step:
        echo = echoes.key(Event.Kind.LABELED, name)
        return Step("label", lambda: self.writer.add_label(self.number, name), echo)

    def remove_label(self, name: str) -> Step:
        echo = echoes.key(Event.Kind.UNLABELED, name)
        return Step("unlabel", lambda: self.writer.remove_label(self.number, name), echo)

    @cached_property
    def _transport(self) -> Transport:
        if not access.has_credential():
            raise Rejected("ReviewHub has no credential for GitHub. Set GITHUB_TOKEN, or set up an App.")
        return access.github(self.repository.full_name)

    @property
    def _github_id(self) -> int:
        if not (access.is_on_our_github(self.repository) and self.repository.github_id):
            location = self.repository.location
            raise Rejected(f"It was added from {location}. Set REVIEWHUB_GITHUB_URL to that site.")
        return self.repository.github_id


class Line(TopicLine):
    def __init__(self, pull: PullRequest) -> None:
        super().__init__(pull)
        self.pull = pull

    @cached_property
    def remote(self) -> RemotePull:
        return RestReader(self._transport, self._github_id).pull(self.number)

    @property
    def known_until(self) -> datetime:
        return self.pull.updated_at - echoes.LAG

    def read_back(self) -> None:
        """Store it as a sync would."""
        reader = GraphQLReader(self._transport, self._github_id, self.repository.full_name)
        remote = reader.pull(self.number)
        if remote.discussion is None or not GitHubStore(self.repository).save(remote):
            raise Unavailable("GitHub could not give all of the pull request.")


def login_of(person: Person | None) -> str:
    if person and person.handle:
        return person.handle
    raise NotToBeSent(f"{person} has no GitHub account that ReviewHub knows of.")


def among(accounts: Iterable[Account], person: Person | None) -> str:
    """Their login as GitHub has it now, if they are among the accounts."""
    if person is None:
        return ""
    if person.github_id:
        return next((each.login for each in accounts if each.id == person.github_id), "")
    return next((each.login for each in accounts if each.login.lower() == person.handle.lower()), "")


def nothing_left(tried: Tried, reason: str) -> list[Step]:
    """GitHub is as it should be. If we sent anything, that was our doing."""
    if not tried:
        raise NotToBeSent(reason)
    return []


def reason_for(refusal: Rejected) -> str:
    """In GitHub's own words, where it gave any."""
    return mask(f"GitHub refused: {refusal.said}." if refusal.said else str(refusal))
