"""What an admin chooses about a channel, but for its address, and how the channel stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time
from typing import Self

from reviewers.models import Sig
from reviewhub.pulls.models import Repository, SlackChannel
from reviewhub.workflow.slack import addresses

Feed = SlackChannel.Feed


@dataclass(frozen=True, kw_only=True)
class ChannelChoice:
    name: str
    feeds: Sequence[str] = ()
    sigs: Sequence[Sig] = ()
    digest_time: time = time(9)
    time_zone: str = "UTC"

    @classmethod
    def of(cls, channel: SlackChannel) -> Self:
        return cls(
            name=channel.name,
            feeds=channel.feeds,
            sigs=list(channel.sigs.all()),
            digest_time=channel.digest_time,
            time_zone=channel.time_zone,
        )

    @property
    def contents(self) -> list[str]:
        labels = dict(Feed.choices)
        labels[Feed.DIGEST] += f" at {self.digest_time:%H:%M} {self.time_zone}"
        feeds = [label for feed, label in labels.items() if feed in self.feeds]
        return [*feeds, *sorted(f"Questions for {sig}" for sig in self.sigs)]

    @property
    def in_words(self) -> dict[str, str]:
        return {"Name": self.name, "Gets": "; ".join(self.contents) or "nothing"}


@dataclass(frozen=True)
class ChannelState:
    channel: SlackChannel

    @classmethod
    def of_each(cls, repository: Repository) -> list[Self]:
        return [
            cls(each) for each in repository.slack_channels.select_related("webhook").prefetch_related("sigs")
        ]

    @property
    def contents(self) -> list[str]:
        return ChannelChoice.of(self.channel).contents

    @property
    def problem(self) -> str:
        return addresses.why_dead(self.channel.webhook)

    @property
    def is_lost(self) -> bool:
        return addresses.is_lost(self.channel.webhook)
