"""Refreshes the tokens of a person who signed in through an App."""

from http import HTTPStatus
from urllib.parse import urlsplit

import requests

from reviewhub.clients.github.errors import Rejected, Unavailable, parsing
from reviewhub.clients.github.user_tokens import UserTokens

TIMEOUT_SECONDS = 10  # Short, because a refresh holds a lock in the database.


class SignInAgain(Rejected):
    """A person's own token is missing or dead."""

    def __init__(self, who: object) -> None:
        super().__init__(f"{who} must sign in with GitHub again, as nobody else can speak for them there.")


class DeadRefreshToken(Rejected):
    pass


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
