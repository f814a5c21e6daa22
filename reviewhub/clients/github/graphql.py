"""GitHub's GraphQL API: pull requests with their reviews and checks, in few requests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from reviewhub.clients.github import nodes, queries
from reviewhub.clients.github.errors import (
    BadCursor,
    Garbled,
    NameChanged,
    Rejected,
    TooHeavy,
    Unavailable,
    parsing,
)
from reviewhub.clients.github.queries import Connection
from reviewhub.clients.github.rest import RestReader
from reviewhub.clients.github.transport import FailedField, GraphQLReply, Json, Transport
from reviewhub.clients.github.values import EVER, Listing, Page, RemotePull, Status

_LATEST_FIRST = {"field": "UPDATED_AT", "direction": "DESC"}
_LISTINGS: dict[Listing, Json] = {
    Listing.NEWEST_OPEN: {"states": ["OPEN"], "order": _LATEST_FIRST},
    Listing.ALL_OPEN: {"states": ["OPEN"], "order": {"field": "CREATED_AT", "direction": "ASC"}},
    Listing.CHANGED: {"states": ["OPEN", "CLOSED", "MERGED"], "order": _LATEST_FIRST},
    Listing.CLOSED: {"states": ["CLOSED", "MERGED"], "order": _LATEST_FIRST},
}
_INCOMPLETE = "GitHub sent an incomplete answer. Try again later."


class GraphQLReader:
    """A pull request that cannot be read whole comes from REST instead, with no `discussion`."""

    def __init__(self, transport: Transport, repository_id: int, full_name: str) -> None:
        self._transport = transport
        self._repository_id = repository_id
        self._owner, self._name = full_name.split("/")
        self._rest = RestReader(transport, repository_id)

    @parsing()
    def page(self, listing: Listing, cursor: str, size: int, since: datetime = EVER) -> Page:
        """Raises `TooHeavy` where a smaller `size` may help."""
        reply, has_details = self._board_or_numbers(listing, cursor, size)
        listed = list(_listed(reply))
        pulls, unreadable = [], []
        for node, failures in listed:
            if nodes.is_older(node, since):
                continue
            whole = self._whole(node, failures) if has_details else None
            try:
                pulls.append(whole or self._rest.pull(node["number"]))
            except (Rejected, Unavailable):
                unreadable.append(int(node["number"]))
        return Page(
            pulls=pulls,
            unreadable=unreadable,
            cursor=_next_cursor(_connection(reply)),
            served_at=reply.served_at,
            ends_too_old=any(nodes.is_older(node, since) for node, _ in listed[-1:]),
            total=_connection(reply)["totalCount"],
        )

    @parsing()
    def pull(self, number: int) -> RemotePull:
        """`NotFound` comes only from REST, which goes by the repository's id and not by its name."""
        try:
            reply = self._query(queries.ONE_PULL, number=number)
        except TooHeavy:
            return self._rest.pull(number)
        node = reply.data["repository"]["pullRequest"]
        return (self._whole(node, reply.failures) if node else None) or self._rest.pull(number)

    @parsing()
    def statuses(self, cursor: str, size: int) -> tuple[list[Status], str]:
        """A page of the open pull requests' checks and conflicts, and the next cursor."""
        reply = self._list(queries.PULSE, Listing.ALL_OPEN, cursor, size)
        statuses = [nodes.status(node, knows_checks=not failures) for node, failures in _listed(reply)]
        return statuses, _next_cursor(_connection(reply))

    def _board_or_numbers(self, listing: Listing, cursor: str, size: int) -> tuple[GraphQLReply, bool]:
        """A page, and whether it has details. If even one pull request is too much, its number will do."""
        try:
            reply = self._list(queries.BOARD, listing, cursor, size)
            if None in _connection(reply)["nodes"] and reply.failures:
                raise TooHeavy(_INCOMPLETE)
        except TooHeavy:
            if size > 1:
                raise
            return self._list(queries.NUMBERS, listing, cursor, size), False
        return reply, True

    def _whole(self, node: Json, failures: Sequence[FailedField]) -> RemotePull | None:
        """None if GitHub will not give all of it."""
        if not all(map(_is_dispensable, failures)):
            return None
        with suppress(TooHeavy, Garbled, BadCursor), parsing():
            for connection in queries.PULL_CONNECTIONS:
                self._read_rest_of(node, connection)
            for thread in nodes.items(node, "reviewThreads"):
                self._read_rest_of(thread, queries.THREAD_COMMENTS)
            return nodes.pull(node, knows_checks=not any(map(_is_in_checks, failures)))
        return None

    def _read_rest_of(self, node: Json, connection: Connection) -> None:
        """Extend the node's list in place. A list that is null is not an empty one, and raises."""
        page = node[connection.name]
        items = list(page["nodes"])
        while cursor := _next_cursor(page):
            reply = self._transport.graphql(connection.query_for_more(), id=node["id"], after=cursor)
            if not all(map(_is_dispensable, reply.failures)):
                raise TooHeavy(_INCOMPLETE)
            page = reply.data["node"][connection.name]
            items += page["nodes"]
        node[connection.name] = {"nodes": items}

    def _list(self, query: str, listing: Listing, cursor: str, size: int) -> GraphQLReply:
        reply = self._query(query, size=size, after=cursor or None, **_LISTINGS[listing])
        if _connection(reply)["nodes"] is None:
            raise TooHeavy(_INCOMPLETE)
        return reply

    def _query(self, query: str, **variables: Any) -> GraphQLReply:
        reply = self._transport.graphql(query, owner=self._owner, name=self._name, **variables)
        if not reply.data["repository"]:
            raise TooHeavy(_INCOMPLETE)
        if reply.data["repository"]["databaseId"] != self._repository_id:
            raise NameChanged
        return reply


def _connection(reply: GraphQLReply) -> Json:
    connection: Json = reply.data["repository"]["pullRequests"]
    return connection


def _listed(reply: GraphQLReply) -> Iterator[tuple[Json, list[FailedField]]]:
    """Each pull request, with the failures inside it. One with no path could be inside any."""
    for index, node in enumerate(_connection(reply)["nodes"]):
        place = ["repository", "pullRequests", "nodes", index]
        if node:
            yield node, [failure for failure in reply.failures if failure.path[:4] in (place, [])]


def _is_in_checks(failure: FailedField) -> bool:
    return "commits" in failure.path


def _is_dispensable(failure: FailedField) -> bool:
    """A token may be refused a team, or the checks, and still see all that decides a stage."""
    return _is_in_checks(failure) or (failure.is_forbidden and "requestedReviewer" in failure.path)


def _next_cursor(connection: Json) -> str:
    if not connection["pageInfo"]["hasNextPage"]:
        return ""
    if not (cursor := connection["pageInfo"]["endCursor"]):
        raise Garbled
    return str(cursor)
