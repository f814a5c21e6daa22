"""The way back from what a form just did. It travels with the message that reports it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest


@dataclass(frozen=True)
class Undo:
    """A form to send."""

    address: str
    fields: Iterable[tuple[str, object]] = ()

    @classmethod
    def offered_by(cls, message: Message) -> Self | None:
        address, _, query = (message.extra_tags or "").partition("?")
        return cls(address, parse_qsl(query)) if address else None


def announce(request: HttpRequest, text: str, undo: Undo | None) -> None:
    messages.success(
        request, text, extra_tags=f"{undo.address}?{urlencode(list(undo.fields))}" if undo else ""
    )
