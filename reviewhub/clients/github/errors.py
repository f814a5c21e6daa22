from datetime import datetime


class GitHubError(Exception):
    """The message is written for people, and says what to do."""


class Rejected(GitHubError):
    """Asking again will not help."""


class NotFound(Rejected):
    pass


class Unavailable(GitHubError):
    """It may pass."""


class TooHeavy(Unavailable):
    """A time-out or a gateway error. A smaller request may succeed."""


class RateLimited(GitHubError):
    def __init__(self, until: datetime | None) -> None:
        super().__init__("GitHub's rate limit was reached. Try again later.")
        self.until = until
