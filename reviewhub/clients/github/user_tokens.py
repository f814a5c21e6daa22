"""What GitHub gives when a person signs in. Models import it, so it must load no HTTP client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from reviewhub.clients.github.errors import Garbled, parsing


@dataclass(frozen=True)
class UserTokens:
    """Only an App's expire, and then they come with a refresh token."""

    access: str = field(repr=False)
    refresh: str = field(default="", repr=False)
    expires_at: datetime | None = None
    ends_at: datetime | None = None

    @classmethod
    @parsing()
    def from_reply(cls, reply: Mapping[str, Any]) -> Self:
        if not isinstance(access := reply["access_token"], str) or not access:
            raise Garbled
        refresh, expires_at = str(reply.get("refresh_token") or ""), _after(reply.get("expires_in"))
        ends_at = _after(reply.get("refresh_token_expires_in")) if refresh else expires_at
        return cls(access, refresh, expires_at, ends_at)


def _after(seconds: int | str | None) -> datetime | None:
    return datetime.now(UTC) + timedelta(seconds=int(seconds)) if seconds else None
