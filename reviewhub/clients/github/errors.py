from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime


class GitHubError(Exception):
    """The message is written for people, and says what to do."""


class Rejected(GitHubError):
    """Asking again will not help."""

    def __init__(self, message: str, *, said: str = "") -> None:
        super().__init__(message)
        self.said = said  # GitHub's own words, where it answered with a refusal.


class NotFound(Rejected):
    pass


class Unprocessable(Rejected):
    """GitHub will not take what the request holds."""


class BadCredentials(Rejected):
    """The token is revoked or expired, or there is none."""


class BadCursor(Rejected):
    def __init__(self) -> None:
        super().__init__("GitHub has lost our place in a list. The next sync reads that list again.")


class Unavailable(GitHubError):
    """It may pass."""


class TooHeavy(Unavailable):
    """A time-out or a gateway error. A smaller request may succeed."""


class NameChanged(Unavailable):
    """The name that we know the repository by leads to another one, or to none."""

    def __init__(self) -> None:
        super().__init__("GitHub does not find it by its name. Check that the token can read it.")


class Garbled(Unavailable):
    def __init__(self) -> None:
        super().__init__("The reply is not one that GitHub gives. Check REVIEWHUB_GITHUB_URL and any proxy.")


class RateLimited(GitHubError):
    def __init__(self, until: datetime | None) -> None:
        super().__init__("GitHub's rate limit was reached. Try again later.")
        self.until = until


@contextmanager
def parsing() -> Iterator[None]:
    """Around code that takes a reply apart, so that it need not check the shape of each piece."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Garbled from error
