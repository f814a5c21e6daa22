"""Sends one request, and names whatever went wrong. It never retries and never sleeps."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import requests
from github import Auth, Github

from reviewhub.clients.github.errors import (
    BadCredentials,
    BadCursor,
    Garbled,
    NameChanged,
    NotFound,
    RateLimited,
    Rejected,
    TooHeavy,
    Unavailable,
    Unprocessable,
    parsing,
)
from reviewhub.git.remote import is_unsafe_http
from reviewhub.git.text import storable

Json = dict[str, Any]

TIMEOUT_SECONDS = 30
LONGEST_REASON = 1000
LONGEST_PAUSE_SECONDS = 2 * 60 * 60  # GitHub counts by the hour, so anything longer is a mistake.
_RATE_LIMIT_WORDS = re.compile(r"rate limit|abuse detection|submitted too quickly", re.IGNORECASE)
_TOO_HEAVY_WORDS = re.compile(
    r"resource.limits?|node.limit|timeout|went wrong while executing", re.IGNORECASE
)


@dataclass(frozen=True)
class Reply:
    body: Any
    headers: Mapping[str, str]

    @property
    def served_at(self) -> datetime | None:
        try:
            return parsedate_to_datetime(self.headers.get("date", "")).replace(tzinfo=UTC)
        except ValueError:
            return None


@dataclass(frozen=True)
class FailedField:
    """The null that it leaves in the data means "unknown", not "empty"."""

    path: Sequence[str | int]
    is_forbidden: bool


@dataclass(frozen=True)
class GraphQLReply:
    data: Json
    failures: Sequence[FailedField]
    served_at: datetime | None


class Transport:
    """Not thread-safe, as PyGithub is not: make one where it is used."""

    def __init__(self, site_url: str, token: str) -> None:
        if is_unsafe_http(site_url):
            raise Rejected("REVIEWHUB_GITHUB_URL must start with https://.")
        if not re.fullmatch(r"[\x21-\x7e]*", token):
            raise Rejected(
                "GITHUB_TOKEN holds a space or another character that no token has. Copy it again."
            )
        self.has_token = bool(token)
        self._host = urlsplit(site_url).netloc
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=api_url(site_url),
            timeout=TIMEOUT_SECONDS,
            retry=None,
            lazy=True,
            api_version="2022-11-28",
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def get(self, path: str, **parameters: str | int) -> Reply:
        return self._send("GET", path, parameters=parameters)

    def send(self, verb: str, path: str, content: Json | None = None) -> Reply:
        return self._send(verb, path, input=content)

    @parsing()
    def graphql(self, query: str, **variables: Any) -> GraphQLReply:
        content = {"query": query, "variables": variables}
        try:
            reply = self._send("POST", self._requester.graphql_url, input=content)
        except NotFound:
            raise Garbled from None  # what GraphQL does not find, it reports with a status of 200
        errors: list[Json] = reply.body.get("errors") or []
        for error in errors:
            _raise_if_fatal(error, reply.headers)
        if not reply.body.get("data"):
            raise Rejected(f"GitHub refused a query: {errors[0].get('message')}") if errors else Garbled
        failures = [
            FailedField(error.get("path") or [], error.get("type") == "FORBIDDEN") for error in errors
        ]
        return GraphQLReply(reply.body["data"], failures, reply.served_at)

    def _send(self, verb: str, url: str, **content: Any) -> Reply:
        try:
            status, headers, text = self._requester.requestJson(verb, url, **content)
        except requests.ReadTimeout as error:
            raise TooHeavy(f"{self._host} took too long to answer. Try again later.") from error
        except requests.RequestException as error:
            raise self._unreachable(error) from error
        except RuntimeError as error:  # how PyGithub refuses a redirect to another host
            raise self._redirected() from error
        try:
            body = json.loads(text, object_hook=_storable)
        except ValueError:
            body = None
        self._check(status, headers, body)
        if body is None and (verb == "GET" or text or url == self._requester.graphql_url):
            raise Garbled
        return Reply(body, headers)

    def _check(self, status: int, headers: Mapping[str, str], body: Any) -> None:
        if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            return
        if status < HTTPStatus.BAD_REQUEST:
            raise self._redirected()
        said = _reason_in(body) or f"status {status}"
        if status == HTTPStatus.UNAUTHORIZED:
            if not self.has_token:
                raise BadCredentials(f"{self._host} needs a token. Set GITHUB_TOKEN.", said=said)
            raise BadCredentials(
                "GitHub rejected the token. Set GITHUB_TOKEN to one that is valid and has not expired.",
                said=said,
            )
        if _is_rate_limit(status, headers, said):
            raise RateLimited(_end_of_limit(headers))
        if status == HTTPStatus.NOT_FOUND:
            raise NotFound("GitHub has no such thing, or the token cannot read it.", said=said)
        if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT):
            raise TooHeavy(f"{self._host} is having trouble (status {status}). Try again later.")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
            raise Unavailable(f"{self._host} is having trouble (status {status}). Try again later.")
        remedy = "Check the token's permissions" if self.has_token else "Set GITHUB_TOKEN"
        refusal = Unprocessable if status == HTTPStatus.UNPROCESSABLE_ENTITY else Rejected
        raise refusal(f"GitHub refused: {said}. {remedy}.", said=said)

    def _unreachable(self, error: requests.RequestException) -> Rejected | Unavailable:
        # A connection that breaks in mid-reply is an SSLError too, and may well work the next time.
        if isinstance(error, requests.exceptions.SSLError) and "certificate" in str(error).lower():
            return Rejected(
                f"The certificate of {self._host} is not trusted. Name its authority in REQUESTS_CA_BUNDLE."
            )
        return Unavailable(f"{self._host} cannot be reached. Check the network, then try again.")

    def _redirected(self) -> Rejected:
        return Rejected(f"{self._host} redirects elsewhere. Check REVIEWHUB_GITHUB_URL.")


def api_url(site_url: str) -> str:
    site = urlsplit(site_url)
    has_api_host = site.netloc == "github.com" or site.netloc.endswith(".ghe.com")
    return f"https://api.{site.netloc}" if has_api_host else f"{site_url}/api/v3"


def _reason_in(body: Any) -> str:
    """`message` is often only "Validation Failed", and `errors` then holds the reason."""
    if not isinstance(body, dict):
        return ""
    errors = body.get("errors")
    parts = [body.get("message"), *map(_described, errors if isinstance(errors, list) else [errors])]
    return ". ".join(storable(str(part)).rstrip(".") for part in parts if part)[:LONGEST_REASON]


def _described(error: Any) -> Any:
    if not isinstance(error, dict):
        return error
    return error.get("message") or " ".join(str(error[key]) for key in ("field", "code") if key in error)


def _is_rate_limit(status: int, headers: Mapping[str, str], said: str) -> bool:
    is_named = _RATE_LIMIT_WORDS.search(said) is not None
    if status == HTTPStatus.FORBIDDEN:
        return is_named or "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return status == HTTPStatus.TOO_MANY_REQUESTS or (status == HTTPStatus.UNPROCESSABLE_ENTITY and is_named)


def _raise_if_fatal(error: Json, headers: Mapping[str, str]) -> None:
    kind, message, path = str(error.get("type")), str(error.get("message")), error.get("path") or []
    if kind.startswith("RATE_LIMIT") or _RATE_LIMIT_WORDS.search(message):
        is_primary = kind.startswith("RATE_LIMIT") and "secondary" not in message.lower()
        raise RateLimited(_end_of_limit(headers, is_primary=is_primary))
    if "CURSOR" in kind or "valid cursor" in message:
        raise BadCursor
    if _TOO_HEAVY_WORDS.search(kind) or (kind != "NOT_FOUND" and _TOO_HEAVY_WORDS.search(message)):
        raise TooHeavy("GitHub could not answer a query in time. Try again later.")
    if kind == "INSUFFICIENT_SCOPES":
        raise Rejected(f"The token lacks a scope. Give it the one that GitHub names: {message}")
    if kind == "NOT_FOUND" and path == ["repository"]:
        raise NameChanged
    if kind == "FORBIDDEN" and len(path) <= 2:
        raise Rejected(f"GitHub refused: {message.rstrip('.')}. Give the token read access to pull requests.")


def _end_of_limit(headers: Mapping[str, str], *, is_primary: bool = False) -> datetime | None:
    retry_after, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
    now = datetime.now(UTC).replace(microsecond=0)
    if retry_after.isdecimal():
        seconds = int(retry_after)
    elif reset.isdecimal() and (is_primary or headers.get("x-ratelimit-remaining") == "0"):
        seconds = int(reset) - int(now.timestamp())
    else:
        return None
    # One second more, since both headers are rounded.
    return now + timedelta(seconds=min(seconds + 1, LONGEST_PAUSE_SECONDS))


def _storable(fields: Json) -> Json:
    return {key: storable(value) if isinstance(value, str) else value for key, value in fields.items()}
