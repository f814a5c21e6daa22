"""What the REST API gives of repositories and pull requests."""

import math
from urllib.parse import urlencode

from tests.support.github.messages import Response, timestamp
from tests.support.github.routes import not_found, repository_route, route

_STATES = {"open": {"OPEN"}, "closed": {"CLOSED", "MERGED"}, "all": {"OPEN", "CLOSED", "MERGED"}}
_GHOST = {"id": 10137, "login": "ghost", "type": "User"}


@repository_route("GET", "", "repository")
def get_repository(repository, request):
    fields = ("id", "full_name", "default_branch", "private", "has_issues")
    rights = {"permissions": {"pull": True, "triage": repository.site.may_triage}} if request.account else {}
    return Response.json({name: getattr(repository, name) for name in fields} | rights)


@route("GET", "/api/v3/rate_limit", "rate_limit")
def get_rate_limit(site, request):
    quota = {"limit": 5000, "remaining": site.quota_left, "reset": int(site.now().timestamp()) + 600}
    return Response.json({"resources": {"core": quota, "graphql": quota, "search": quota}})


@repository_route("GET", "/labels", "labels")
def list_labels(repository, request):
    borne = (name for pull in list(repository.pulls.values()) for name in pull.labels)
    return paged(repository.site, request, sorted({*repository.labels, *borne}), lambda name: {"name": name})


@repository_route("GET", "/pulls", "pulls")
def list_pulls(repository, request):
    states, order = _STATES[request.query.get("state", "open")], request.query.get("sort", "created")
    pulls = repository.listed(states, order, descending=request.query.get("direction") == "desc")
    return paged(repository.site, request, pulls, pull_json)


@repository_route("GET", r"/pulls/(?P<number>\d+)", "pull")
def get_pull(repository, request, number):
    pull = repository.pulls.get(int(number))
    return Response.json(pull_json(pull)) if pull else not_found()


@repository_route("GET", r"/pulls/(?P<number>\d+)/files", "files")
def list_files(repository, request, number):
    if not (pull := repository.pulls.get(int(number))):
        return not_found()
    return paged(repository.site, request, sorted(pull.files), lambda path: {"filename": path})


def paged(site, request, items, render):
    size = min(int(request.query.get("per_page", 30)), site.largest_page)
    number, last = int(request.query.get("page", 1)), math.ceil(len(items) / size)
    links = ", ".join(
        f'<{site.url}{request.path}?{urlencode(request.query | {"page": page})}>; rel="{relation}"'
        for relation, page in (("next", number + 1), ("last", last))
    )
    shown = [render(item) for item in items[(number - 1) * size : number * size]]
    return Response.json(shown, headers={"Link": links} if number < last else None)


def pull_json(pull):
    return {
        "id": pull.id,
        "number": pull.number,
        "title": pull.title,
        "body": pull.body or None,
        "user": user_json(pull.author),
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
        "assignees": [user_json(account) for account in pull.assignees],
        "requested_reviewers": [user_json(account) for account in pull.requests if account.kind != "Team"],
    }


def user_json(account):
    return (
        _GHOST
        if account.is_deleted
        else {"id": account.id, "login": account.full_login, "type": account.kind}
    )
