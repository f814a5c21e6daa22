"""The tokens that GitHub gives when a person signs in, and how they are refreshed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

import requests

from reviewhub.clients.github.errors import Garbled, Rejected, Unavailable, parsing

TIMEOUT_SECONDS = 10  # Short, because a refresh holds a lock in the database.


class SignInAgain(Rejected):
    """A person's own token is missing or dead."""

    def __init__(self, who: object) -> None:
        super().__init__(f"{who} must sign in with GitHub again, as nobody else can speak for them there.")


class DeadRefreshToken(Rejected):
    pass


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


@parsing()
def refresh(site_url: str, client_id: str, client_secret: str, tokens: UserTokens) -> UserTokens:
    """Both old tokens die, so the caller must save the new ones."""
    host = urlsplit(site_url).netloc
    try:
        response = requests.post(
            f"{site_url}/login/oauth/access_token",
            data={
                "client_id": client_id,
                "client_secret": client_secret,
                "grant_type": "refresh_token",
                "refresh_token": tokens.refresh,
            },
            headers={"Accept": "application/json"},
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        raise Unavailable(f"{host} cannot be reached. Check the network, then try again.") from error
    status = response.status_code
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Unavailable(f"{host} is having trouble (status {status}). Try again later.")
    reply = response.json()
    if reply.get("error") in ("bad_refresh_token", "invalid_grant"):
        raise DeadRefreshToken("GitHub no longer takes the refresh token.")
    if "error" in reply:
        raise Rejected(
            f"GitHub would not refresh a token ({reply['error']}). "
            "Check REVIEWHUB_GITHUB_CLIENT_ID and REVIEWHUB_GITHUB_CLIENT_SECRET."
        )
    return UserTokens.from_reply(reply)


def _after(seconds: int | str | None) -> datetime | None:
    return datetime.now(UTC) + timedelta(seconds=int(seconds)) if seconds else None
