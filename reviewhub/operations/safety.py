"""Settings that a site must not have once other people use it."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.checks import Error

from reviewhub.errors import BadInput
from reviewhub.git.remote import is_unsafe_http

SHORTEST_KEY, FEWEST_KEY_CHARACTERS = 50, 5  # As Django's own check asks.
SHORTEST_WEBHOOK_SECRET = 16
_MAKE_ONE = "Make one with: openssl rand -hex 32"


def check_settings(**_: Any) -> list[Error]:
    return list(_errors())


def refuse_if_unsafe() -> None:
    if errors := check_settings():
        raise BadInput(" ".join(f"{error.msg} {error.hint}" for error in errors))


def _errors() -> Iterator[Error]:
    if len(settings.SECRET_KEY) < SHORTEST_KEY or len(set(settings.SECRET_KEY)) < FEWEST_KEY_CHARACTERS:
        said = f"REVIEWHUB_SECRET_KEY could be guessed: it needs {SHORTEST_KEY} random characters or more."
        yield Error(said, _MAKE_ONE, id="reviewhub.E001")
    if is_unsafe_http(settings.PUBLIC_URL):
        said = "REVIEWHUB_URL is plain http, so sessions and tokens would cross the network in the clear."
        yield Error(said, "Put a proxy with TLS in front, and give its https address.", id="reviewhub.E002")
    if is_unsafe_http(settings.GITHUB_URL):
        said = "REVIEWHUB_GITHUB_URL is plain http, so GitHub's tokens would cross the network in the clear."
        yield Error(said, "Give its https address.", id="reviewhub.E003")
    if 0 < len(settings.WEBHOOK_SECRET) < SHORTEST_WEBHOOK_SECRET:
        said = f"REVIEWHUB_WEBHOOK_SECRET could be guessed: it needs {SHORTEST_WEBHOOK_SECRET} characters."
        yield Error(said, _MAKE_ONE, id="reviewhub.E004")
    if settings.DEMO:
        said = "REVIEWHUB_DEMO is on, so anyone could act as anyone."
        yield Error(said, "Unset it. `reviewhub serve --demo` runs the demo.", id="reviewhub.E005")
