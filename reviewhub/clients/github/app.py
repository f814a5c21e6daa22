"""A GitHub App. Its private key earns a token for each installation, which lasts an hour."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from github import Auth
from jwt import PyJWTError

from reviewhub.clients.github.errors import GitHubError, NotFound, Rejected, Unavailable, parsing
from reviewhub.clients.github.expiring import ExpiringTransport
from reviewhub.clients.github.transport import GraphQLReply, Json, Reply, Transport
from reviewhub.clients.github.users import find_account
from reviewhub.clients.github.values import Account
from reviewhub.git.remote import Remote, RemoteError

RENEWAL_MARGIN = timedelta(minutes=20)  # A token must outlast the job that it is handed to.
_A_REPOSITORY = re.compile(r"/repositories/\d+|/repos/[^/]+/[^/]+")


class NotInstalled(Rejected):
    def __init__(self, full_name: str) -> None:
        super().__init__(
            f"The GitHub App is not installed on {full_name}. Check the spelling, or install it there."
        )


@dataclass(frozen=True)
class _Token:
    secret: str = field(repr=False)
    renew_at: datetime


class App:
    """Threads may share one: at worst, two of them ask for a token at once."""

    def __init__(self, site_url: str, app_id: str, private_key: str) -> None:
        self._site_url = site_url
        # An environment file cannot hold line breaks, so a key there has `\n` in their place.
        self._auth = Auth.AppAuth(app_id, private_key.replace("\\n", "\n"))
        self._tokens: dict[str, _Token] = {}
        self._account: Account | None = None

    def transport(self, full_name: str) -> Transport:
        forget = partial(self.forget_token, full_name)
        return _InstallationTransport(self._site_url, self.token(full_name), forget)

    def token(self, full_name: str) -> str:
        held = self._tokens.get(full_name)
        if held is None or held.renew_at <= datetime.now(UTC):
            # The installation is looked up each time, as a repository can leave it for another.
            held = self._tokens[full_name] = self._new_token(full_name)
        return held.secret

    @parsing()
    def account(self, full_name: str) -> Account:
        if self._account is None:
            slug = self._as_itself().get("/app").body["slug"]
            self._account = find_account(self.transport(full_name), f"{slug}[bot]")
        return self._account

    @parsing()
    def permissions(self, full_name: str) -> dict[str, str]:
        """Each is `read` or `write`, under a name such as `pull_requests`."""
        return dict(self._installation_of(full_name)["permissions"])

    def forget_token(self, full_name: str) -> None:
        self._tokens.pop(full_name, None)

    @parsing()
    def _installation_of(self, full_name: str) -> Json:
        try:
            installation: Json = self._as_itself().get(f"/repos/{full_name}/installation").body
        except NotFound:
            raise NotInstalled(full_name) from None
        if installation.get("suspended_at"):
            raise Rejected(f"The GitHub App is suspended on {full_name}. Its owner can lift that on GitHub.")
        return installation

    @parsing()
    def _new_token(self, full_name: str) -> _Token:
        installation = int(self._installation_of(full_name)["id"])
        reply = self._as_itself().send("POST", f"/app/installations/{installation}/access_tokens")
        now = datetime.now(UTC)
        lifetime = datetime.fromisoformat(reply.body["expires_at"]) - (reply.served_at or now)
        return _Token(reply.body["token"], now + lifetime - RENEWAL_MARGIN)

    def _as_itself(self) -> Transport:
        try:
            signed = self._auth.create_jwt()
        except (PyJWTError, AttributeError, TypeError, ValueError):
            raise Rejected(
                "REVIEWHUB_GITHUB_APP_KEY is not a private key. Give the whole .pem file that GitHub made."
            ) from None
        return _AppTransport(self._site_url, signed, _wrong_key)


class _AppTransport(ExpiringTransport):
    def graphql(self, query: str, **variables: Any) -> GraphQLReply:
        with _blaming_the_app():
            return super().graphql(query, **variables)

    def _send(self, verb: str, url: str, **content: Any) -> Reply:
        with _blaming_the_app():
            return super()._send(verb, url, **content)


class _InstallationTransport(_AppTransport):
    def __init__(self, site_url: str, token: str, forget_token: Callable[[], None]) -> None:
        super().__init__(site_url, token, self._lost)
        self._forget_token = forget_token

    def get(self, path: str, **parameters: str | int) -> Reply:
        try:
            return super().get(path, **parameters)
        except NotFound:
            if _A_REPOSITORY.fullmatch(path):
                self._forget_token()  # It may have left the installation, which the next try finds out.
            raise

    def _lost(self) -> GitHubError:
        self._forget_token()
        return Unavailable("GitHub no longer takes the App's token. The next try asks for a new one.")


@dataclass(frozen=True, kw_only=True)
class AppRemote(Remote):
    """Gets its token only when git needs one, so reading a mirror never waits for GitHub."""

    app: App
    full_name: str

    def run(self, *arguments: str, **options: Any) -> bytes:
        try:
            remote = Remote(self.location, self.app.token(self.full_name))
        except GitHubError as error:
            raise RemoteError(str(error)) from error
        try:
            with _blaming_the_app():
                return remote.run(*arguments, **options)
        except RemoteError:
            self.app.forget_token(self.full_name)  # git does not tell a dead token from a weak one
            raise


@contextmanager
def _blaming_the_app() -> Iterator[None]:
    """Whoever set up an App has no token to put right."""
    try:
        yield
    except (GitHubError, RemoteError) as error:
        error.args = (str(error).replace("he token", "he App"),)
        raise


def _wrong_key() -> GitHubError:
    return Rejected(
        "GitHub rejected the App. "
        "Check REVIEWHUB_GITHUB_APP_ID, REVIEWHUB_GITHUB_APP_KEY and this machine's clock."
    )
