"""Issues, as REST and GraphQL give them."""

from datetime import datetime

from tests.support.github.messages import FieldError, Response, timestamp
from tests.support.github.pulls import Comment, TimelineItem
from tests.support.github.rest import paged, pull_json, user_json
from tests.support.github.routes import not_found, repository_route

_REFUSAL = "Resource not accessible by personal access token"


class Issue:
    def __init__(self, repository, number, title, body, author, labels=()):
        self.repository, self.number, self.title, self.body = repository, number, title, body
        self.id = repository.site.next_id()
        self.author = repository.site.account(author)
        self.created_at = self.updated_at = repository.site.now()
        self.closed_at = self.state_reason = self.duplicate_of = self.moved_to = None
        self.is_deleted = False
        self.labels, self.assignees, self.comments, self.timeline = list(labels), [], [], []
        self.pulls = []  # Those linked to it in the sidebar, which counts as no update of either.

    @property
    def is_here(self):
        return self.repository.has_issues and not (self.is_deleted or self.moved_to)

    @property
    def state(self):
        return "CLOSED" if self.closed_at else "OPEN"

    def edit(self, body):
        self.body = body
        self._touch()

    def label(self, name, *, by="maintainer"):
        self.labels.append(name)
        self._record("labeled", by, label={"name": name})

    def unlabel(self, name, *, by="maintainer"):
        self.labels.remove(name)
        self._record("unlabeled", by, label={"name": name})

    def assign(self, login, *, by="maintainer"):
        self.assignees.append(account := self.repository.site.account(login))
        self._record("assigned", by, assignee=user_json(account))

    def unassign(self, login, *, by="maintainer"):
        self.assignees.remove(account := self.repository.site.account(login))
        self._record("unassigned", by, assignee=user_json(account))

    def comment(self, by, body="Thanks."):
        site = self.repository.site
        self.comments.append(Comment(site.next_id(), site.account(by), body, self._touch()))

    def close(self, reason="completed", *, duplicate_of=None, by="maintainer"):
        self.closed_at, self.state_reason, self.duplicate_of = (
            self._record("closed", by),
            reason,
            duplicate_of,
        )

    def reopen(self, *, by="maintainer"):
        self.closed_at, self.state_reason, self.duplicate_of = None, "reopened", None
        self._record("reopened", by)

    def transfer(self, repository):
        self.moved_to = repository.open_issue(self.title, self.body)

    def position(self, order):
        return [getattr(self, f"{order}_at").timestamp(), self.number]

    def _record(self, event, by, **details):
        site = self.repository.site
        self.timeline.append(TimelineItem(site.next_id(), event, site.account(by), self._touch(), details))
        return self.updated_at

    def _touch(self):
        self.updated_at = self.repository.site.now()
        return self.updated_at


def issue_json(issue):
    times = {name: timestamp(getattr(issue, name)) for name in ("created_at", "updated_at", "closed_at")}
    return {
        **_home(issue.repository),
        **times,
        "id": issue.id,
        "number": issue.number,
        "title": issue.title,
        "body": issue.body or None,
        "user": user_json(issue.author),
        "state": issue.state.lower(),
        "state_reason": issue.state_reason,
        "labels": [{"name": name} for name in issue.labels],
        "assignees": [user_json(account) for account in issue.assignees],
        "comments": len(issue.comments),
    }


def as_issue(item):
    if isinstance(item, Issue):
        return issue_json(item)
    return pull_json(item) | _home(item.repository) | {"pull_request": {"merged_at": None}}


def _home(repository):
    return {"repository_url": f"{repository.site.url}/api/v3/repos/{repository.full_name}"}


@repository_route("GET", r"/issues/(?P<number>\d+)", "issue")
def get_issue(repository, request, number):
    if pull := repository.pulls.get(int(number)):
        return Response.json(as_issue(pull))
    if not (issue := repository.issues.get(int(number))):
        return not_found()
    if not repository.shows_issues:
        return Response.refusal(403, _REFUSAL)
    if not repository.has_issues:
        return Response.refusal(410, "Issues are disabled for this repo")
    if issue.is_deleted:
        return Response.refusal(410, "This issue was deleted")
    if moved := issue.moved_to:
        location = f"{repository.site.url}/api/v3/repositories/{moved.repository.id}/issues/{moved.number}"
        return Response.refusal(301, "Moved Permanently", {"Location": location})
    return Response.json(issue_json(issue))


@repository_route("GET", "/issues", "issues")
def list_issues(repository, request):
    """With the pull requests among them."""
    query = request.query
    states = {"open": {"OPEN"}, "closed": {"CLOSED", "MERGED"}, "all": {"OPEN", "CLOSED", "MERGED"}}
    items = [
        item
        for item in (*_here(repository), *list(repository.pulls.values()))
        if item.state in states[query.get("state", "open")]
        and ("since" not in query or item.updated_at >= datetime.fromisoformat(query["since"]))
    ]
    items.sort(
        key=lambda item: item.position(query["sort"]), reverse=query.get("direction", "desc") == "desc"
    )
    return paged(repository.site, request, items, as_issue)


def repository_fields(repository, connection, actor):
    def one(info, number):
        if number in repository.pulls:
            return {"__typename": "PullRequest", "number": number}
        if number not in repository.issues or not repository.issues[number].is_here:
            raise FieldError("NOT_FOUND", f"Could not resolve to an issue or pull request {number}.")
        return _node(repository.issues[number], connection, actor)

    def listed(info, **arguments):
        if not repository.shows_issues:
            raise FieldError("FORBIDDEN", _REFUSAL)
        order = arguments["orderBy"]["field"].removesuffix("_AT").lower()
        sign = -1 if arguments["orderBy"]["direction"] == "DESC" else 1
        since = (arguments.get("filterBy") or {}).get("since")
        rows = sorted(
            ([sign * part for part in issue.position(order)], issue)
            for issue in _here(repository)
            if issue.state in arguments["states"]
            and (not since or issue.updated_at >= datetime.fromisoformat(since))
        )
        issues, positions = [issue for _, issue in rows], [position for position, _ in rows]
        return connection(issues, lambda issue: _node(issue, connection, actor), positions)(info, **arguments)

    return {"issueOrPullRequest": one, "issues": listed, "hasIssuesEnabled": repository.has_issues}


def pull_fields(pull, connection, actor):
    def linked(info, **arguments):
        every = (issue for hosted in pull.repository.site.repositories for issue in _here(hosted))
        issues = [issue for issue in every if pull in issue.pulls]
        return connection(issues, lambda issue: _node(issue, connection, actor))(info, **arguments)

    return {"closingIssuesReferences": linked}


def _here(repository):
    return [issue for issue in list(repository.issues.values()) if issue.is_here]


def _node(issue, connection, actor):
    repository = issue.repository
    if not repository.shows_issues:
        raise FieldError("FORBIDDEN", _REFUSAL)
    return {
        "__typename": "Issue",
        "databaseId": issue.id,
        "fullDatabaseId": str(issue.id),
        "number": issue.number,
        "title": issue.title,
        "body": issue.body,
        "author": actor(issue.author),
        "state": issue.state,
        "stateReason": issue.state_reason and issue.state_reason.upper(),
        "createdAt": timestamp(issue.created_at),
        "updatedAt": timestamp(issue.updated_at),
        "closedAt": timestamp(issue.closed_at),
        "labels": connection(issue.labels, lambda name: {"name": name}),
        "assignees": connection(issue.assignees, actor),
        "comments": {"totalCount": len(issue.comments)},
        "repository": {
            "databaseId": repository.id,
            "nameWithOwner": repository.full_name,
            "isPrivate": repository.private,
        },
    }
