import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from reviewhub.errors import BadInput

LEAST_CONTEXT_TOKENS = 2_048
_MOST_REPLY_TOKENS = 8_192
_ADDRESS = re.compile(
    r"https?://(?:\[[0-9a-f:.]+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)(?::\d+)?(?:/[\w.~%@:+/-]*)?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str  # Such as `http://127.0.0.1:8001/v1`.
    model: str
    key: str = field(default="", repr=False)
    context_tokens: int = 16_000  # Of one request and its reply.
    timeout_seconds: int = 120  # For the whole of one reply.
    run_seconds: int = 900  # For all the requests about one change.
    most_parts: int = 40  # Of one change.

    @property
    def reply_tokens(self) -> int:
        return min(self.context_tokens // 4, _MOST_REPLY_TOKENS)


def check_url(url: str) -> str:
    """The address as `Endpoint` wants it. Raises `BadInput`, which never repeats it: it may hold a key."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    with suppress(ValueError):
        if _ADDRESS.fullmatch(url) and (parts := urlsplit(url)).port != 0:
            return url if parts.path else f"{url}/v1"
    raise BadInput("The model's address must look like http://127.0.0.1:8001/v1, with no password or query.")
