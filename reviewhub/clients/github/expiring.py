from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from reviewhub.clients.github.errors import GitHubError
from reviewhub.clients.github.transport import Transport


class ExpiringTransport(Transport):
    """For a token that is not GITHUB_TOKEN. Whoever keeps it learns when it is dead, and names the remedy."""

    def __init__(self, site_url: str, token: str, when_rejected: Callable[[], GitHubError]) -> None:
        super().__init__(site_url, token)
        self._when_rejected = when_rejected

    def _check(self, status: int, *details: Any, **named: Any) -> None:
        if status == HTTPStatus.UNAUTHORIZED:
            raise self._when_rejected()
        super()._check(status, *details, **named)
