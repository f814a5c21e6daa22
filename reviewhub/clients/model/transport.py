"""One POST, bounded in time and in size."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

import requests
import urllib3

from reviewhub.clients.model.endpoint import Endpoint
from reviewhub.clients.model.errors import ModelError

MOST_REPLY_BYTES = 1_000_000
_CHUNK_BYTES = 65_536
_LONGEST_WAIT = 86_400  # Sockets refuse a huge timeout.


def post(endpoint: Endpoint, body: Mapping[str, Any], seconds: float) -> tuple[int, bytes]:
    """The status and the body of the answer."""
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise ModelError("The key holds a character that cannot be sent. Enter it again.", is_lasting=True)
    seconds = min(seconds, _LONGEST_WAIT)
    answer: Future[tuple[int, bytes]] = Future()

    def exchange() -> None:
        try:
            answer.set_result(_exchange(endpoint, body, seconds))
        except Exception as error:
            answer.set_exception(error)

    # A socket's timeout starts again with each byte, so only another thread can hold a deadline.
    threading.Thread(target=exchange, daemon=True).start()
    try:
        return answer.result(seconds)
    except requests.exceptions.SSLError:
        trouble = "No secure connection to the endpoint could be made. Check https:// and its certificate."
        raise ModelError(trouble, is_lasting=True) from None
    except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError):
        raise ModelError(f"The endpoint did not finish a reply in {seconds:.0f} s.", tokens=None) from None
    except OSError:
        raise ModelError("The endpoint could not be reached. Check its address, and that it runs.") from None
    except urllib3.exceptions.HTTPError:
        raise ModelError("The endpoint's reply broke off.", tokens=None) from None


def _exchange(endpoint: Endpoint, body: Mapping[str, Any], seconds: float) -> tuple[int, bytes]:
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"
        return request

    deadline = time.monotonic() + seconds
    with requests.Session() as session:
        # A proxy could read the key and the code in plain HTTP.
        session.trust_env = endpoint.url.lower().startswith("https:")
        with session.post(
            f"{endpoint.url}/chat/completions",
            json=body,
            auth=sign,  # Given as a header, it would give way to a `.netrc`.
            hooks={"response": _refuse_redirect},
            stream=True,
            timeout=seconds,
        ) as response:
            return response.status_code, _read(response, deadline)


def _refuse_redirect(response: requests.Response, **options: Any) -> None:
    """With `allow_redirects=False`, requests would still read its whole body."""
    if response.is_redirect:
        response.close()
        raise ModelError(
            "The endpoint redirects, which is not followed. Give its final address.", is_lasting=True
        )


def _read(response: requests.Response, deadline: float) -> bytes:
    content = bytearray()
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
        content += chunk
        if len(content) > MOST_REPLY_BYTES:
            raise ModelError(f"The endpoint's reply is over {MOST_REPLY_BYTES:,} bytes.", tokens=None)
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(content)
