from collections.abc import Callable
from typing import Any

from reviewhub.clients.github.errors import BadCredentials, GitHubError
from reviewhub.clients.github.transport import Reply, Transport


class ExpiringTransport(Transport):
    """For a token that is not GITHUB_TOKEN. Whoever keeps it learns when it is dead, and names the remedy."""

    def __init__(self, site_url: str, token: str, when_rejected: Callable[[], GitHubError]) -> None:
        super().__init__(site_url, token)
        self._when_rejected = when_rejected

    def _send(self, verb: str, url: str, **content: Any) -> Reply:
        try:
            return super()._send(verb, url, **content)
        except BadCredentials as error:
            raise self._when_rejected() from error
