"""Ways for a read to go wrong, for `GitHub.inject`.

A fault is called with the request and a function that gives the usual response.
"""

import json
import time
from dataclasses import replace

from tests.support.github.messages import FieldError, QueryTimeout, Response

LIMIT_SECONDS = 1800
_PRIMARY = "API rate limit exceeded for user ID 1."
_SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."


def answer(response):
    return lambda request, usual: response


def refusal(status, message="Refused", headers=None):
    return answer(Response.refusal(status, message, headers))


def graphql_error(kind, message, headers=None):
    """A status of 200, with an error and no data."""
    error = {"message": message} | ({"type": kind} if kind else {})
    return answer(Response.json({"errors": [error]}, headers=headers))


bad_gateway = answer(Response(502, b"<html>Bad Gateway</html>"))
gateway_timeout = refusal(504, "We couldn't respond to your request in time.")
unavailable = refusal(503, "Service Unavailable")
bad_credentials = refusal(401, "Bad credentials")
forbidden = refusal(403, "Resource not accessible by personal access token")
insufficient_scopes = graphql_error(
    "INSUFFICIENT_SCOPES", "This field requires one of these scopes: ['repo']"
)
empty = answer(Response(200, b""))
html = answer(Response(200, b"<html>Sign in to the network</html>\n", {"Content-Type": "text/html"}))


def older_server(request, usual):
    """An Enterprise Server whose schema lacks the fields that github.com has gained since."""
    for field in ("checkRunCountsByState", "statusContextCountsByState", "fullDatabaseId"):
        if field.encode() in request.body:
            return Response.json({"errors": [{"message": f"Field '{field}' doesn't exist on this type"}]})
    return usual()


def cut_short(request, usual):
    response = usual()
    return replace(response, body=response.body[: len(response.body) // 2])


def hang_up(request, usual):
    return None


def stall_until(event):
    """No answer until the `threading.Event` is set."""

    def fault(request, usual):
        event.wait()

    return fault


def primary_limit(status=403):
    return refusal(status, _PRIMARY, _quota(0))


def graphql_primary_limit(kind="RATE_LIMITED", *, remaining=0):
    return graphql_error(kind, _PRIMARY, _quota(remaining))


def secondary_limit(status=403, *, retry_after=None, kind=None):
    """With a status of 200, it is a GraphQL error of the type `kind`."""
    headers = _quota(4000) | ({"Retry-After": str(retry_after)} if retry_after else {})
    return graphql_error(kind, _SECONDARY, headers) if status == 200 else refusal(status, _SECONDARY, headers)


def _quota(remaining):
    reset = int(time.time()) + LIMIT_SECONDS
    values = {
        "Limit": 5000,
        "Remaining": remaining,
        "Used": 5000 - remaining,
        "Reset": reset,
        "Resource": "core",
    }
    return {f"X-RateLimit-{name}": str(value) for name, value in values.items()}


def too_heavy(*, above):
    """Pages of more than `above` pull requests time out."""
    return _failing(
        lambda field, arguments, _: field == "pullRequests" and arguments["first"] > above, QueryTimeout
    )


def unreadable(pull):
    """Asking GraphQL for any more than its number times out."""
    return _failing(lambda field, _, number: (field, number) == ("headRefOid", pull.number), QueryTimeout)


def field_error(name, kind="SERVICE_UNAVAILABLE", *, of=None):
    """Partial data: the field fails, in the pull request `of` or in all of them."""
    return _failing(
        lambda field, _, number: field == name and (of is None or of.number == number),
        lambda: FieldError(kind),
    )


def _failing(applies, error):
    def hook(*place):
        if applies(*place):
            raise error()

    def fault(request, usual):
        request.field_hooks.append(hook)
        return usual()

    return fault


def replaced(*path, by=None):
    """The usual JSON with another value at `path`, and no error to explain it."""

    def fault(request, usual):
        response = usual()
        parent = content = json.loads(response.body)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = by
        return replace(response, body=json.dumps(content).encode())

    return fault


def meanwhile(action):
    """Something happens just before the request is answered, so that a list moves between two pages."""

    def fault(request, usual):
        action()
        return usual()

    return fault
