"""Issues, as REST and GraphQL give them."""

from tests.support.github.messages import FieldError, Response, timestamp
from tests.support.github.rest import pull_json, user_json
from tests.support.github.routes import not_found, repository_route


class Issue:
    def __init__(self, repository, number, title, body, author):
        self.repository, self.number, self.title, self.body = repository, number, title, body
        self.author = repository.site.account(author)
        self.created_at = self.updated_at = repository.site.now()
        self.closed_at = self.moved_to = None
        self.is_deleted = False
        self.pulls = []  # Those linked to it in the sidebar, which counts as no update of either.

    @property
    def is_here(self):
        return not (self.is_deleted or self.moved_to)

    def edit(self, body):
        self.body, self.updated_at = body, self.repository.site.now()

    def close(self):
        self.closed_at = self.updated_at = self.repository.site.now()

    def transfer(self, repository):
        self.moved_to = repository.open_issue(self.title, self.body)


@repository_route("GET", r"/issues/(?P<number>\d+)", "issue")
def get_issue(repository, request, number):
    api = f"{repository.site.url}/api/v3"
    home = {"repository_url": f"{api}/repos/{repository.full_name}"}
    if pull := repository.pulls.get(int(number)):
        return Response.json(pull_json(pull) | home | {"pull_request": {"merged_at": None}})
    if not (issue := repository.issues.get(int(number))):
        return not_found()
    if not repository.shows_issues:
        return Response.refusal(403, "Resource not accessible by personal access token")
    if issue.is_deleted:
        return Response.refusal(410, "This issue was deleted")
    if moved := issue.moved_to:
        location = f"{api}/repositories/{moved.repository.id}/issues/{moved.number}"
        return Response.refusal(301, "Moved Permanently", {"Location": location})
    times = {name: timestamp(getattr(issue, name)) for name in ("created_at", "updated_at", "closed_at")}
    fields = {"title": issue.title, "body": issue.body or None, "user": user_json(issue.author)}
    return Response.json(home | times | fields | {"state": "closed" if issue.closed_at else "open"})


def repository_fields(repository, connection, actor):
    def one(info, number):
        if number in repository.pulls:
            return {"__typename": "PullRequest", "number": number}
        if number not in repository.issues or not repository.issues[number].is_here:
            raise FieldError("NOT_FOUND", f"Could not resolve to an issue or pull request {number}.")
        return _node(repository.issues[number], actor)

    def latest(info, **arguments):
        assert arguments["orderBy"] == {"field": "UPDATED_AT", "direction": "DESC"}
        here = [issue for issue in repository.issues.values() if issue.is_here]
        here.sort(key=lambda issue: issue.updated_at, reverse=True)
        return connection(here, lambda issue: _node(issue, actor))(info, **arguments)

    return {"issueOrPullRequest": one, "issues": latest}


def pull_fields(pull, connection, actor):
    def linked(info, **arguments):
        every = (issue for hosted in pull.repository.site.repositories for issue in hosted.issues.values())
        issues = [issue for issue in every if pull in issue.pulls and issue.is_here]
        return connection(issues, lambda issue: _node(issue, actor))(info, **arguments)

    return {"closingIssuesReferences": linked}


def _node(issue, actor):
    repository = issue.repository
    if not repository.shows_issues:
        raise FieldError("FORBIDDEN", "Resource not accessible by personal access token")
    return {
        "__typename": "Issue",
        "number": issue.number,
        "title": issue.title,
        "body": issue.body,
        "author": actor(issue.author),
        "state": "CLOSED" if issue.closed_at else "OPEN",
        "createdAt": timestamp(issue.created_at),
        "updatedAt": timestamp(issue.updated_at),
        "closedAt": timestamp(issue.closed_at),
        "repository": {
            "databaseId": repository.id,
            "nameWithOwner": repository.full_name,
            "isPrivate": repository.private,
        },
    }
