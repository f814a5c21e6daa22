"""One POST of JSON, bounded in time and in size. It follows no redirect, and never tells the address."""

import logging
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import requests
import urllib3

_CHUNK_BYTES = 65_536
_LONGEST_WAIT = 86_400  # Sockets refuse a huge timeout.
_THREAD_NAME = "posting"

# urllib3 logs addresses, and a webhook's is its secret.
for _logger in ("urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_logger).addFilter(lambda record: record.threadName != _THREAD_NAME)


class Trouble(Enum):
    UNREACHABLE = auto()
    INSECURE = auto()
    REDIRECTED = auto()
    TIMED_OUT = auto()
    BROKE_OFF = auto()
    TOO_LARGE = auto()


class NoAnswer(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble.name)
        self.trouble = trouble


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes


def post(url: str, body: Mapping[str, Any], *, seconds: float, most_bytes: int, bearer: str = "") -> Answer:
    """Raises `NoAnswer`."""
    seconds = min(seconds, _LONGEST_WAIT)
    answer: Future[Answer] = Future()

    def exchange() -> None:
        try:
            answer.set_result(_exchange(url, body, seconds, most_bytes, bearer))
        except Exception as error:
            answer.set_exception(error)

    # A socket's timeout starts again with each byte, so only another thread can hold a deadline.
    threading.Thread(target=exchange, name=_THREAD_NAME, daemon=True).start()
    try:
        return answer.result(seconds)
    except (OSError, urllib3.exceptions.HTTPError) as error:
        raise NoAnswer(_trouble_of(error)) from None


def _trouble_of(error: Exception) -> Trouble:
    if isinstance(error, requests.exceptions.SSLError):
        return Trouble.INSECURE
    if error.args and isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
        return Trouble.UNREACHABLE  # Only a failure to connect is wrapped so.
    if isinstance(error, TimeoutError | requests.Timeout | urllib3.exceptions.TimeoutError):
        return Trouble.TIMED_OUT
    if isinstance(error, requests.ConnectionError | urllib3.exceptions.HTTPError):
        return Trouble.BROKE_OFF
    return Trouble.UNREACHABLE


def _exchange(url: str, body: Mapping[str, Any], seconds: float, most_bytes: int, bearer: str) -> Answer:
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if bearer:
            request.headers["Authorization"] = f"Bearer {bearer}"
        return request

    deadline = time.monotonic() + seconds
    with requests.Session() as session:
        # A proxy could read the secret and the content in plain HTTP.
        session.trust_env = url.lower().startswith("https:")
        with session.post(
            url,
            json=body,
            auth=sign,  # Given as a header, it would give way to a `.netrc`.
            hooks={"response": _refuse_redirect},
            stream=True,
            timeout=(seconds / 2, seconds),  # So that failing to connect is told from getting no answer.
        ) as response:
            return Answer(response.status_code, response.headers, _read(response, deadline, most_bytes))


def _refuse_redirect(response: requests.Response, **options: Any) -> None:
    """With `allow_redirects=False`, requests would still read its whole body."""
    if response.is_redirect:
        response.close()
        raise NoAnswer(Trouble.REDIRECTED)


def _read(response: requests.Response, deadline: float, most_bytes: int) -> bytes:
    content = bytearray()
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
        content += chunk
        if len(content) > most_bytes:
            raise NoAnswer(Trouble.TOO_LARGE)
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(content)
