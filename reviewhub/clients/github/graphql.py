"""GitHub's GraphQL API: pull requests with their reviews and timelines, in few requests."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from reviewhub.clients.github import nodes, queries
from reviewhub.clients.github.errors import BadCursor, Garbled, Rejected, TooHeavy, Unavailable, parsing
from reviewhub.clients.github.queries import Connection
from reviewhub.clients.github.querying import INCOMPLETE, RepositoryQueries, listed, next_cursor, pull_list
from reviewhub.clients.github.rest import RestReader
from reviewhub.clients.github.transport import FailedField, GraphQLReply, Json
from reviewhub.clients.github.values import EVER, Listing, Page, RemotePull


class GraphQLReader(RepositoryQueries):
    """A pull request that cannot be read whole comes from REST instead, with no `discussion`."""

    @property
    def _rest(self) -> RestReader:
        return RestReader(self._transport, self._repository_id)

    @parsing()
    def page(self, listing: Listing, cursor: str, size: int, since: datetime = EVER) -> Page:
        """Raises `TooHeavy` where a smaller `size` may help."""
        reply, has_details = self._board_or_numbers(listing, cursor, size)
        rows = list(listed(reply))
        pulls, unreadable = [], []
        for node, failures in rows:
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
            cursor=next_cursor(pull_list(reply)),
            served_at=reply.served_at,
            ends_too_old=any(nodes.is_older(node, since) for node, _ in rows[-1:]),
            total=pull_list(reply)["totalCount"],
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
    def pulls(self, numbers: Sequence[int]) -> list[RemotePull]:
        if not numbers:
            return []
        try:
            found = list(self._batch(queries.some_pulls(len(numbers)), numbers))
        except TooHeavy:
            return []
        return [whole for node, failures in found if (whole := self._whole(node, failures))]

    def _board_or_numbers(self, listing: Listing, cursor: str, size: int) -> tuple[GraphQLReply, bool]:
        """A page, and whether it has details. If even one pull request is too much, its number will do."""
        try:
            reply = self._list(queries.BOARD, listing, cursor, size)
            if None in pull_list(reply)["nodes"] and reply.failures:
                raise TooHeavy(INCOMPLETE)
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
            return nodes.pull(node)
        return None

    def _read_rest_of(self, node: Json, connection: Connection) -> None:
        """Extend the node's list in place. A list that is null is not an empty one, and raises."""
        page = node[connection.name]
        items = list(page["nodes"])
        while cursor := next_cursor(page):
            reply = self._transport.graphql(connection.query_for_more(), id=node["id"], after=cursor)
            if not all(map(_is_dispensable, reply.failures)):
                raise TooHeavy(INCOMPLETE)
            page = reply.data["node"][connection.name]
            items += page["nodes"]
        node[connection.name] = {"nodes": items}


def _is_dispensable(failure: FailedField) -> bool:
    """A token may be refused a team, or the commits, and still see all that decides a stage."""
    return "commits" in failure.path or (failure.is_forbidden and "requestedReviewer" in failure.path)
