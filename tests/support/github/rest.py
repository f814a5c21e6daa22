"""The REST API, under /api/v3."""

import math
import re
from urllib.parse import urlencode

from tests.support.github.messages import Response, timestamp

_ROUTE = re.compile(
    r"/api/v3/(?:repos/(?P<name>[^/]+/[^/]+)|repositories/(?P<id>\d+))"
    r"(?P<pulls>/pulls(?:/(?P<pull>\d+)(?P<files>/files)?)?)?"
)
_STATES = {"open": {"OPEN"}, "closed": {"CLOSED", "MERGED"}, "all": {"OPEN", "CLOSED", "MERGED"}}
_GHOST = {"id": 10137, "login": "ghost", "type": "User"}


def name_of(path):
    route = _ROUTE.fullmatch(path)
    return next((name for name in ("files", "pull", "pulls") if route and route[name]), "repository")


def respond(site, request, *, is_signed_in):
    route = _ROUTE.fullmatch(request.path)
    repository = route and site.find(route["name"] or int(route["id"]))
    if not repository or (repository.private and not is_signed_in):
        return Response.refusal(404, "Not Found")
    if route["name"] and route["name"].lower() != repository.full_name.lower():
        path = f"/api/v3/repositories/{repository.id}{route['pulls'] or ''}"
        location = f"{site.url}{path}?{urlencode(request.query)}".removesuffix("?")
        return Response.refusal(301, "Moved Permanently", {"Location": location})
    if request.name == "repository":
        fields = ("id", "full_name", "default_branch", "private")
        return Response.json({name: getattr(repository, name) for name in fields})
    if request.name == "pulls":
        states, order = _STATES[request.query.get("state", "open")], request.query.get("sort", "created")
        pulls = repository.listed(states, order, descending=request.query.get("direction") == "desc")
        return _page(site, request, pulls, _pull)
    if not (pull := repository.pulls.get(int(route["pull"]))):
        return Response.refusal(404, "Not Found")
    if request.name == "files":
        return _page(site, request, sorted(pull.files), lambda path: {"filename": path})
    return Response.json(_pull(pull))


def _page(site, request, items, render):
    size = min(int(request.query.get("per_page", 30)), site.largest_page)
    number, last = int(request.query.get("page", 1)), math.ceil(len(items) / size)
    links = ", ".join(
        f'<{site.url}{request.path}?{urlencode(request.query | {"page": page})}>; rel="{relation}"'
        for relation, page in (("next", number + 1), ("last", last))
    )
    shown = [render(item) for item in items[(number - 1) * size : number * size]]
    return Response.json(shown, headers={"Link": links} if number < last else None)


def _pull(pull):
    return {
        "id": pull.id,
        "number": pull.number,
        "title": pull.title,
        "body": pull.body or None,
        "user": _user(pull.author),
        "state": "open" if pull.state == "OPEN" else "closed",
        "draft": pull.is_draft,
        "base": {"ref": pull.base},
        "head": {"ref": f"change-{pull.number}", "sha": pull.head, "repo": None},
        "merge_commit_sha": pull.merge_commit if pull.state == "MERGED" else "7e57" * 10,  # a trial merge
        "created_at": timestamp(pull.created_at),
        "updated_at": timestamp(pull.updated_at),
        "closed_at": timestamp(pull.closed_at),
        "merged_at": timestamp(pull.closed_at) if pull.state == "MERGED" else None,
        "labels": [{"name": name} for name in pull.labels],
        "assignees": [_user(account) for account in pull.assignees],
        "requested_reviewers": [_user(account) for account in pull.requests if account.kind != "Team"],
    }


def _user(account):
    return (
        _GHOST
        if account.is_deleted
        else {"id": account.id, "login": account.full_login, "type": account.kind}
    )
