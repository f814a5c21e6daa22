"""GitHub's GraphQL API: pull requests with their reviews and checks, in few requests."""

from collections.abc import Sequence
from typing import Any

from reviewhub.clients.github import nodes, queries
from reviewhub.clients.github.errors import NotFound, TooHeavy, Unavailable
from reviewhub.clients.github.queries import Connection
from reviewhub.clients.github.rest import RestReader
from reviewhub.clients.github.transport import GraphQLReply, Json, Transport
from reviewhub.clients.github.values import Listing, Page, RemotePull, Status

_LATEST_FIRST = {"field": "UPDATED_AT", "direction": "DESC"}
_LISTINGS: dict[Listing, Json] = {
    Listing.NEWEST_OPEN: {"states": ["OPEN"], "order": _LATEST_FIRST},
    Listing.ALL_OPEN: {"states": ["OPEN"], "order": {"field": "CREATED_AT", "direction": "ASC"}},
    Listing.CHANGED: {"states": None, "order": _LATEST_FIRST},
    Listing.CLOSED: {"states": ["CLOSED", "MERGED"], "order": _LATEST_FIRST},
}
# A token may be refused a team, or the checks, and still see all that decides a stage.
_DISPENSABLE = frozenset({"requestedReviewer", "statusCheckRollup"})
_LIST_PATH = ("repository", "pullRequests", "nodes")


class GraphQLReader:
    """A pull request that cannot be read whole comes from REST instead, with no `discussion`."""

    def __init__(self, transport: Transport, repository_id: int, full_name: str) -> None:
        self._transport = transport
        self._repository_id = repository_id
        self._owner, self._name = full_name.split("/")
        self._rest = RestReader(transport, repository_id)

    def page(self, listing: Listing, cursor: str, size: int) -> Page:
        """Raises `TooHeavy` where a smaller `size` may help."""
        try:
            reply, connection = self._list(queries.BOARD, listing, cursor, size)
            if None in connection["nodes"] and reply.failed_paths:
                raise TooHeavy("GitHub left a pull request out of its answer. Try again later.")
        except TooHeavy:
            if size > 1:
                raise
            _, connection = self._list(queries.NUMBERS, listing, cursor, size)
            pulls = [self._rest.pull(node["number"]) for node in connection["nodes"] if node]
        else:
            pulls = [
                self._whole(node, has_gap=_has_gap(reply, *_LIST_PATH, index))
                for index, node in enumerate(connection["nodes"])
                if node
            ]
        return Page(pulls, _next_cursor(connection), connection["totalCount"])

    def pull(self, number: int) -> RemotePull:
        try:
            reply = self._query(queries.ONE_PULL, number=number)
        except TooHeavy:
            return self._rest.pull(number)
        node = reply.data["repository"]["pullRequest"]
        return self._whole(node, has_gap=_has_gap(reply)) if node else self._rest.pull(number)

    def statuses(self, cursor: str, size: int) -> tuple[list[Status], str]:
        """A page of the open pull requests' checks and conflicts, and the next cursor."""
        reply, connection = self._list(queries.PULSE, Listing.ALL_OPEN, cursor, size)
        known = (
            node
            for index, node in enumerate(connection["nodes"])
            if node and not _has_gap(reply, *_LIST_PATH, index)
        )
        return [nodes.status(node) for node in known], _next_cursor(connection)

    def _whole(self, node: Json, *, has_gap: bool) -> RemotePull:
        is_whole = (
            not has_gap
            and all(self._read_rest_of(node, connection) for connection in queries.PULL_CONNECTIONS)
            and all(
                self._read_rest_of(thread, queries.THREAD_COMMENTS)
                for thread in nodes.items(node, "reviewThreads")
            )
        )
        return nodes.pull(node) if is_whole else self._rest.pull(node["number"])

    def _read_rest_of(self, node: Json, connection: Connection) -> bool:
        """Extend the node's list in place. False if GitHub will not give all of it."""
        cursor = _next_cursor(node[connection.name]) if node[connection.name] else ""
        while cursor:
            try:
                reply = self._transport.graphql(connection.query_for_more(), id=node["id"], after=cursor)
            except (TooHeavy, NotFound):
                return False
            if _has_gap(reply):
                return False
            more = reply.data["node"][connection.name]
            node[connection.name]["nodes"] += more["nodes"]
            cursor = _next_cursor(more)
        return True

    def _list(self, query: str, listing: Listing, cursor: str, size: int) -> tuple[GraphQLReply, Json]:
        reply = self._query(query, size=size, after=cursor or None, **_LISTINGS[listing])
        return reply, reply.data["repository"]["pullRequests"]

    def _query(self, query: str, **variables: Any) -> GraphQLReply:
        reply = self._transport.graphql(query, owner=self._owner, name=self._name, **variables)
        if not reply.data["repository"]:
            raise TooHeavy("GitHub sent an incomplete answer. Try again later.")
        if reply.data["repository"]["databaseId"] != self._repository_id:
            raise Unavailable(f"{self._owner}/{self._name} now names another repository. Sync again.")
        return reply


def _has_gap(reply: GraphQLReply, *prefix: str | int) -> bool:
    def is_gap(path: Sequence[str | int]) -> bool:
        return tuple(path[: len(prefix)]) == prefix and _DISPENSABLE.isdisjoint(path)

    return any(map(is_gap, reply.failed_paths))


def _next_cursor(connection: Json) -> str:
    return connection["pageInfo"]["endCursor"] if connection["pageInfo"]["hasNextPage"] else ""
