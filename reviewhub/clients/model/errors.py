"""What can go wrong with an endpoint, in words."""

import json
import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import Self

from reviewhub.git.text import storable

_QUOTED_CHARACTERS = 200
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|max_model_len|maximum model length|too long", re.I)


class ModelError(Exception):
    """The message is written for people, and holds no key."""

    def __init__(self, message: str, *, tokens: int | None = 0, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.tokens = tokens  # What the request used all the same. None if nobody knows.
        self.is_lasting = is_lasting  # Another request would fare no better.


@dataclass(frozen=True)
class Refusal:
    """An answer with a status other than 200."""

    status: int
    message: str = ""
    parameter: str = ""  # The one that the server does not take, if it says.

    @classmethod
    def read(cls, status: int, body: bytes) -> Self:
        try:
            content = json.loads(body)
        except (ValueError, RecursionError):
            return cls(status)
        match content:
            case {"error": {"message": str(message), "param": str(parameter)}}:
                return cls(status, message, parameter)
            case (
                {"error": {"message": str(text)} | str(text)} | {"message": str(text)} | {"detail": str(text)}
            ):
                return cls(status, text)
        return cls(status)

    def as_error(self, key: str) -> ModelError:
        message = self.message.replace(key, "…") if key else self.message
        words = " ".join(storable(message).replace("`", " ").split())[:_QUOTED_CHARACTERS]
        said = f" It said: `{words}`." if words else ""
        status = f"(HTTP {self.status})"
        match self.status:
            case HTTPStatus.UNAUTHORIZED | HTTPStatus.FORBIDDEN:
                # Its own words are left out, since some servers repeat a part of the key.
                trouble = "refused the key" if key else "wants a key"
                return ModelError(f"The endpoint {trouble} {status}.", is_lasting=True)
            case HTTPStatus.NOT_FOUND | HTTPStatus.METHOD_NOT_ALLOWED:
                advice = "Check the model's name, and the address, which usually ends in /v1."
                return ModelError(
                    f"The endpoint has no such model or path {status}. {advice}", is_lasting=True
                )
            case HTTPStatus.TOO_MANY_REQUESTS:
                return ModelError(f"The endpoint is busy or its quota is used up {status}.{said}")
        if self.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _OVERFLOW.search(self.message):
            return ModelError(f"A request did not fit the model's context. Lower the context tokens.{said}")
        if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return ModelError(f"The endpoint failed {status}.{said}")
        return ModelError(f"The endpoint rejected the request {status}.{said}")
