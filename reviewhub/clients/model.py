"""A model behind an OpenAI-compatible endpoint."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str  # Such as `http://127.0.0.1:8001/v1`.
    model: str
    key: str = field(default="", repr=False)
    context_tokens: int = 16_000  # Of one request and its reply.
    timeout_seconds: int = 120  # For the whole of one reply.


class ModelError(Exception):
    """The message is written for people, and holds no key."""


def check_url(url: str) -> str:
    """The address as `Endpoint` wants it. Raises `BadInput`."""
    raise NotImplementedError
