import re
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from reviewhub.clients import posting
from reviewhub.clients.slack import errors
from reviewhub.clients.slack.messages import Message
from reviewhub.clients.slack.payloads import payload_of
from reviewhub.errors import BadInput

TIMEOUT_SECONDS = 10
_MOST_REPLY_BYTES = 256_000

_AT_SLACK = re.compile(r"https://hooks\.slack(?:-gov)?\.com/services(?:/[\w-]+){3}", re.ASCII)
_ON_LOOPBACK = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/[\w.~-]+)*", re.ASCII)
_OF_A_WORKFLOW = re.compile(r"https://hooks\.slack(?:-gov)?\.com/(?:triggers|workflows)/")


def check_url(url: str) -> str:
    """The address in its one spelling. Raises `BadInput`, which never repeats it: it is a secret."""
    url = url.strip().rstrip("/")
    with suppress(ValueError):
        if _AT_SLACK.fullmatch(url) or (_ON_LOOPBACK.fullmatch(url) and urlsplit(url).port != 0):
            return url
    if _OF_A_WORKFLOW.match(url):
        raise BadInput("That address starts a Slack workflow. Use an app's incoming webhook instead.")
    raise BadInput("A webhook's address looks like https://hooks.slack.com/services/T…/B…/…. Copy it again.")


def send(url: str, message: Message, *, seconds: float = TIMEOUT_SECONDS) -> None:
    """Raises `SlackError`."""
    try:
        answer = posting.post(url, payload_of(message), seconds=seconds, most_bytes=_MOST_REPLY_BYTES)
    except posting.NoAnswer as error:
        raise errors.for_trouble(error.trouble) from None
    if (answer.status, answer.body.strip()) != (HTTPStatus.OK, b"ok"):
        raise errors.for_answer(answer)
