"""Issues, and which of them a pull request is linked to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from reviewhub.clients.github import issue_values, nodes, queries
from reviewhub.clients.github.errors import NotFound, Rejected, TooHeavy, parsing
from reviewhub.clients.github.issue_values import RemoteIssue
from reviewhub.clients.github.querying import RepositoryQueries, failures_in
from reviewhub.clients.github.transport import GraphQLReply, Json

_FIELDS = f"__typename ... on Issue {{ {issue_values.FIELDS} }}"
_LINKS = (
    "number closingIssuesReferences(first: 25) { nodes { number repository { nameWithOwner isPrivate } } }"
)
_IS_GONE = re.compile(r"was deleted|are disabled", re.IGNORECASE)


class NoIssue(Enum):
    """What else a number can turn out to be."""

    PULL = auto()
    GONE = auto()


class IssueQueries(RepositoryQueries):
    def _query(self, query: str, **variables: Any) -> GraphQLReply:
        """Ids have outgrown `databaseId`, but an older Enterprise Server has no other."""
        try:
            return super()._query(query, **variables)
        except Rejected as error:
            if "fullDatabaseId" not in str(error):
                raise
            return super()._query(query.replace("fullDatabaseId", "databaseId"), **variables)


class IssueReader(IssueQueries):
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
    def _at_once(self, numbers: Sequence[int]) -> dict[int, RemoteIssue | NoIssue]:
        """Leaves out what GraphQL does not give. Only REST tells what is gone from what is refused."""
        query = queries.batch("SomeIssues", len(numbers), lambda _: _FIELDS, "issueOrPullRequest")
        aliases = {f"p{index}": number for index, number in enumerate(numbers)}
        with suppress(TooHeavy):
            reply = self._query(query, **aliases)
            given = reply.data["repository"]
            return {
                number: self._from_node(given[alias])
                for alias, number in aliases.items()
                if given[alias] and not failures_in(reply, alias)
            }
        return {}

    def _from_node(self, node: Json) -> RemoteIssue | NoIssue:
        if node["__typename"] != "Issue":
            return NoIssue.PULL
        if node["repository"]["databaseId"] != self._repository_id:
            return NoIssue.GONE
        return issue_values.from_node(node)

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
        return issue_values.from_item(item)
