"""One request to the endpoint, and the words for getting no answer."""

from collections.abc import Mapping
from typing import Any

from reviewhub.clients import posting
from reviewhub.clients.model.endpoint import Endpoint
from reviewhub.clients.model.errors import ModelError
from reviewhub.clients.posting import NoAnswer, Trouble

MOST_REPLY_BYTES = 1_000_000


def post(endpoint: Endpoint, body: Mapping[str, Any], seconds: float) -> tuple[int, bytes]:
    """The status and the body of the answer."""
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise ModelError("The key holds a character that cannot be sent. Enter it again.", is_lasting=True)
    url = f"{endpoint.url}/chat/completions"
    try:
        answer = posting.post(url, body, seconds=seconds, most_bytes=MOST_REPLY_BYTES, bearer=endpoint.key)
    except NoAnswer as error:
        raise _error_for(error.trouble, seconds) from None
    return answer.status, answer.body


def _error_for(trouble: Trouble, seconds: float) -> ModelError:
    match trouble:
        case Trouble.UNREACHABLE:
            return ModelError("The endpoint could not be reached. Check its address, and that it runs.")
        case Trouble.INSECURE:
            words = "No secure connection to the endpoint could be made. Check https:// and its certificate."
            return ModelError(words, is_lasting=True)
        case Trouble.REDIRECTED:
            words = "The endpoint redirects, which is not followed. Give its final address."
            return ModelError(words, is_lasting=True)
        case Trouble.TIMED_OUT:
            return ModelError(f"The endpoint did not finish a reply in {seconds:.0f} s.", tokens=None)
        case Trouble.BROKE_OFF:
            return ModelError("The endpoint's reply broke off.", tokens=None)
        case Trouble.TOO_LARGE:
            return ModelError(f"The endpoint's reply is over {MOST_REPLY_BYTES:,} bytes.", tokens=None)
