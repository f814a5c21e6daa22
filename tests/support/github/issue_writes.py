"""What the REST API lets a token do to an issue alone. Labels and comments are as on a pull request."""

from tests.support.github.issues import issue_json
from tests.support.github.messages import Response, timestamp
from tests.support.github.rest import paged, user_json
from tests.support.github.routes import repository_route
from tests.support.github.writes import invalid, pull_route, rights_in


@pull_route("POST", "/issues/N/assignees", "assign")
def add_assignees(issue, by, sent):
    """It passes over strangers in silence."""
    for login in set(sent["assignees"]) - rights_in(issue.repository).strangers:
        if issue.repository.site.account(login) not in issue.assignees:
            issue.assign(login, by=by)
    return Response.json(issue_json(issue), 201)


@pull_route("PATCH", "/issues/N", "set_issue_state")
def set_state(issue, by, sent):
    reason, original = sent.get("state_reason", "completed"), None
    if reason == "duplicate":
        by_id = {each.id: each for each in issue.repository.issues.values() if each.is_here}
        if (original := by_id.get(sent.get("duplicate_issue_id"))) in (None, issue):
            return invalid({"resource": "Issue", "field": "duplicate_issue_id", "code": "invalid"})
    if (issue.state, sent["state"]) == ("OPEN", "closed"):
        issue.close(reason, duplicate_of=original, by=by)
    elif (issue.state, sent["state"]) == ("CLOSED", "open"):
        issue.reopen(by=by)
    return Response.json(issue_json(issue))


def without_duplicates(request, usual):
    """A fault: an Enterprise Server from before that reason for closing."""
    if b'"duplicate"' in request.body:
        return invalid({"resource": "Issue", "field": "state_reason", "code": "invalid"})
    return usual()


@repository_route("GET", r"/issues/(?P<number>\d+)/timeline", "timeline")
def list_timeline(repository, request, number):
    issue = repository.issues[int(number)]
    items = [*map(_event_json, issue.timeline), *map(_comment_json, issue.comments)]
    mention = {"event": "cross-referenced", "created_at": timestamp(issue.created_at)}  # It has no id.
    return paged(repository.site, request, [mention, *sorted(items, key=lambda item: item["id"])], dict)


def _event_json(item):
    return _item_json(item, "E", item.kind, item.actor) | item.details


def _comment_json(comment):
    return _item_json(comment, "C", "commented", comment.author) | {"body": comment.body}


def _item_json(item, prefix, event, actor):
    return {
        "id": item.id,
        "node_id": f"{prefix}_{item.id}",
        "event": event,
        "actor": user_json(actor),
        "created_at": timestamp(item.at),
    }
