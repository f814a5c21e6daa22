"""The table of HTTP routes. Each module of the stand-in adds its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.support.github.messages import Response

_REPOSITORY = r"/api/v3/(?:repos/(?P<full_name>[^/]+/[^/]+)|repositories/(?P<repository_id>\d+))"


@dataclass(frozen=True)
class Route:
    method: str
    pattern: re.Pattern
    name: str
    handler: Callable


ROUTES = []


def route(method, pattern, name):
    """The handler gets the site, the request and the pattern's named groups."""

    def register(handler):
        ROUTES.append(Route(method, re.compile(pattern), name, handler))
        return handler

    return register


def repository_route(method, pattern, name):
    """Below a repository's address. The handler gets the repository in place of the site."""

    def register(handler):
        def find(site, request, full_name, repository_id, below, **groups):
            repository = site.find(full_name or int(repository_id))
            if not repository or not repository.is_readable_by(request.account):
                return not_found()
            if full_name and full_name.lower() != repository.full_name.lower():
                path = f"/api/v3/repositories/{repository.id}{below}"
                location = f"{site.url}{path}?{urlencode(request.query)}".removesuffix("?")
                return Response.refusal(301 if method == "GET" else 307, "Moved", {"Location": location})
            return handler(repository, request, **groups)

        route(method, f"{_REPOSITORY}(?P<below>{pattern})", name)(find)
        return handler

    return register


def match(request):
    """Its route, and the groups of its path."""
    for each in ROUTES:
        if each.method == request.method and (found := each.pattern.fullmatch(request.path)):
            return each, found.groupdict()
    return None, {}


def respond(site, request):
    found, groups = match(request)
    return found.handler(site, request, **groups) if found else not_found()


def not_found():
    return Response.refusal(404, "Not Found")
