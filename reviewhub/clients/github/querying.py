"""What the GraphQL readers share: asking about one repository, and finding their way in the reply."""

from collections.abc import Iterator, Sequence
from typing import Any

from reviewhub.clients.github.errors import Garbled, NameChanged, TooHeavy
from reviewhub.clients.github.transport import FailedField, GraphQLReply, Json, Transport
from reviewhub.clients.github.values import Listing

INCOMPLETE = "GitHub sent an incomplete answer. Try again later."

_LATEST_FIRST = {"field": "UPDATED_AT", "direction": "DESC"}
_LISTINGS: dict[Listing, Json] = {
    Listing.NEWEST_OPEN: {"states": ["OPEN"], "order": _LATEST_FIRST},
    Listing.ALL_OPEN: {"states": ["OPEN"], "order": {"field": "CREATED_AT", "direction": "ASC"}},
    Listing.CHANGED: {"states": ["OPEN", "CLOSED", "MERGED"], "order": _LATEST_FIRST},
    Listing.CLOSED: {"states": ["CLOSED", "MERGED"], "order": _LATEST_FIRST},
}

Found = tuple[Json, list[FailedField]]  # A pull request, and the failures inside it.


class RepositoryQueries:
    def __init__(self, transport: Transport, repository_id: int, full_name: str) -> None:
        self._transport = transport
        self._repository_id = repository_id
        self._owner, self._name = full_name.split("/")

    def _list(self, query: str, listing: Listing, cursor: str, size: int) -> GraphQLReply:
        reply = self._query(query, size=size, after=cursor or None, **_LISTINGS[listing])
        if pull_list(reply)["nodes"] is None:
            raise TooHeavy(INCOMPLETE)
        return reply

    def _batch(self, query: str, numbers: Sequence[int]) -> Iterator[Found]:
        """For a query made by `queries.batch`. Those that GitHub does not give are left out."""
        aliases = {f"p{index}": number for index, number in enumerate(numbers)}
        reply = self._query(query, **aliases)
        for alias in aliases:
            if node := reply.data["repository"][alias]:
                yield node, failures_in(reply, alias)

    def _query(self, query: str, **variables: Any) -> GraphQLReply:
        reply = self._transport.graphql(query, owner=self._owner, name=self._name, **variables)
        if not reply.data["repository"]:
            raise TooHeavy(INCOMPLETE)
        if reply.data["repository"]["databaseId"] != self._repository_id:
            raise NameChanged
        return reply


def pull_list(reply: GraphQLReply) -> Json:
    connection: Json = reply.data["repository"]["pullRequests"]
    return connection


def listed(reply: GraphQLReply) -> Iterator[Found]:
    for index, node in enumerate(pull_list(reply)["nodes"]):
        if node:
            yield node, failures_in(reply, "pullRequests", "nodes", index)


def failures_in(reply: GraphQLReply, *below_repository: str | int) -> list[FailedField]:
    """One with no path could be anywhere."""
    place = ["repository", *below_repository]
    return [failure for failure in reply.failures if failure.path[: len(place)] in (place, [])]


def next_cursor(connection: Json) -> str:
    if not connection["pageInfo"]["hasNextPage"]:
        return ""
    if not (cursor := connection["pageInfo"]["endCursor"]):
        raise Garbled
    return str(cursor)
