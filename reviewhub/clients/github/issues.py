"""Issues, and which of them a pull request is linked to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from reviewhub.clients.github import nodes, queries
from reviewhub.clients.github.accounts import account
from reviewhub.clients.github.errors import NotFound, Rejected, TooHeavy, parsing
from reviewhub.clients.github.querying import RepositoryQueries
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import Account

_FIELDS = """__typename ... on Issue {
  title body state createdAt updatedAt closedAt repository { databaseId }
  author { __typename login ... on User { databaseId } ... on Bot { databaseId } }
}"""
_LINKS = (
    "number closingIssuesReferences(first: 25) { nodes { number repository { nameWithOwner isPrivate } } }"
)
_LATEST = """
query LatestIssues($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    databaseId
    issues(first: 100, states: [OPEN, CLOSED], orderBy: {field: UPDATED_AT, direction: DESC}) {
      nodes { number updatedAt }
    }
  }
}"""
_IS_GONE = re.compile(r"was deleted|are disabled", re.IGNORECASE)


@dataclass(frozen=True)
class RemoteIssue:
    title: str
    body: str
    author: Account | None
    is_open: bool
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None


class NoIssue(Enum):
    """What else a number can turn out to be."""

    PULL = auto()
    GONE = auto()


class IssueReader(RepositoryQueries):
    """Only `issues` works without a token, at one request for each."""

    def issues(self, numbers: Sequence[int]) -> Iterator[tuple[int, RemoteIssue | NoIssue]]:
        """One by one, so that a failure loses none of those before it."""
        found = self._at_once(numbers) if numbers and self._transport.has_token else {}
        yield from found.items()
        for number in numbers:
            if number not in found:
                yield number, self._from_rest(number)

    @parsing()
    def linked_to(self, pulls: Sequence[int]) -> dict[int, list[tuple[str, int]]]:
        """By pull request, each issue's repository and number. Ours has no name here.

        Not even the name of another private repository is given: our token may see what a viewer may not.
        """
        ours, links = f"{self._owner}/{self._name}".lower(), {}
        for pull, failures in self._batch(queries.batch("LinkedIssues", len(pulls), lambda _: _LINKS), pulls):
            issues = [
                (each["repository"], each["number"]) for each in nodes.items(pull, "closingIssuesReferences")
            ]
            if issues or not failures:
                links[pull["number"]] = [
                    ("" if name == ours else name, number)
                    for repository, number in issues
                    if (name := repository["nameWithOwner"].lower()) == ours or not repository["isPrivate"]
                ]
        return links

    @parsing()
    def latest_updates(self) -> dict[int, datetime]:
        """Of the hundred issues that changed last."""
        issues = nodes.items(self._query(_LATEST).data["repository"], "issues")
        return {issue["number"]: datetime.fromisoformat(issue["updatedAt"]) for issue in issues}

    @parsing()
    def _at_once(self, numbers: Sequence[int]) -> dict[int, RemoteIssue | NoIssue]:
        """Leaves out what GraphQL does not give. Only REST tells what is gone from what is refused."""
        query = queries.batch("SomeIssues", len(numbers), lambda _: _FIELDS, "issueOrPullRequest")
        aliases = {f"p{index}": number for index, number in enumerate(numbers)}
        with suppress(TooHeavy):
            reply = self._query(query, **aliases)
            given = reply.data["repository"]
            return {
                number: self._from_node(given[alias]) for alias, number in aliases.items() if given[alias]
            }
        return {}

    def _from_node(self, node: Json) -> RemoteIssue | NoIssue:
        if node["__typename"] != "Issue":
            return NoIssue.PULL
        if node["repository"]["databaseId"] != self._repository_id:
            return NoIssue.GONE
        who = node["author"] or {}
        author = account(who.get("databaseId"), who.get("login"), who.get("__typename"))
        return _issue(node, author, node["createdAt"], node["updatedAt"], node["closedAt"])

    @parsing()
    def _from_rest(self, number: int) -> RemoteIssue | NoIssue:
        try:
            item = self._transport.get(f"/repositories/{self._repository_id}/issues/{number}").body
        except Rejected as error:
            if isinstance(error, NotFound) or _IS_GONE.search(error.said):
                return NoIssue.GONE
            raise
        # A transferred issue redirects to its new repository, which the viewer may have no right to.
        if not item["repository_url"].lower().endswith(f"/{self._owner}/{self._name}".lower()):
            return NoIssue.GONE
        if item.get("pull_request"):
            return NoIssue.PULL
        who = item["user"] or {}
        author = account(who.get("id"), who.get("login"), who.get("type"))
        return _issue(item, author, item["created_at"], item["updated_at"], item["closed_at"])


def _issue(
    fields: Json, author: Account | None, created: str, updated: str, closed: str | None
) -> RemoteIssue:
    return RemoteIssue(
        title=fields["title"],
        body=fields["body"] or "",
        author=author,
        is_open=fields["state"].lower() == "open",
        created_at=datetime.fromisoformat(created),
        updated_at=datetime.fromisoformat(updated),
        closed_at=datetime.fromisoformat(closed) if closed else None,
    )
