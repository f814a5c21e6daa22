"""A repository's issues, a page at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from urllib.parse import parse_qsl, urlencode

from reviewhub.clients.github import issue_values
from reviewhub.clients.github.errors import BadCursor, Garbled, Rejected, TooHeavy, Unprocessable, parsing
from reviewhub.clients.github.issue_values import RemoteIssue
from reviewhub.clients.github.issues import IssueQueries
from reviewhub.clients.github.querying import INCOMPLETE, failures_in, next_cursor
from reviewhub.clients.github.transport import Reply

LARGEST_PAGE = 100

_LIST = """
query %s($owner: String!, $name: String!, $size: Int!, $after: String, $states: [IssueState!],
         $order: IssueOrder!, $filter: IssueFilters) {
  repository(owner: $owner, name: $name) {
    databaseId hasIssuesEnabled
    issues(first: $size, after: $after, states: $states, orderBy: $order, filterBy: $filter) {
      totalCount pageInfo { hasNextPage endCursor } nodes { %s }
    }
  }
}"""
_WHOLE = _LIST % ("Issues", issue_values.FIELDS)
_NUMBERS = _LIST % ("IssueNumbers", "number")
_NEXT_LINK = re.compile(r'<[^>?]*\?([^>]*)>; rel="next"')


class IssueListing(Enum):
    """Each is newest first, so that what changes during a pass moves to where the next one begins."""

    OPEN = auto()
    CLOSED = auto()
    CHANGED = auto()


_STATES_AND_ORDERS = {
    IssueListing.OPEN: ("open", "created"),
    IssueListing.CLOSED: ("closed", "updated"),
    IssueListing.CHANGED: ("all", "updated"),
}


class IssuesSwitchedOff(Rejected):
    def __init__(self) -> None:
        super().__init__("This repository has issues switched off on GitHub.")


@dataclass(frozen=True)
class IssuePage:
    issues: Sequence[RemoteIssue]
    unreadable: Sequence[int]  # To be asked for by number.
    length: int  # With all else that was listed.
    cursor: str  # Empty on the last page.
    served_at: datetime | None
    total: int | None = None


class IssueLister(IssueQueries):
    def page(self, listing: IssueListing, cursor: str, size: int, since: datetime | None = None) -> IssuePage:
        """Without a token `size` is ignored: with sixty requests an hour, every page must be full."""
        filters = {"since": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {}
        if not self._transport.has_token:
            return self._from_rest(listing, cursor, filters)
        try:
            return self._from_graphql(_WHOLE, listing, cursor, size, filters)
        except TooHeavy:
            if size > 1:
                raise
            return self._from_graphql(_NUMBERS, listing, cursor, size, filters)

    @parsing()
    def _from_graphql(
        self, query: str, listing: IssueListing, cursor: str, size: int, filters: dict[str, str]
    ) -> IssuePage:
        state, order = _STATES_AND_ORDERS[listing]
        reply = self._query(
            query,
            size=size,
            after=cursor or None,
            states=["OPEN", "CLOSED"] if state == "all" else [state.upper()],
            order={"field": f"{order.upper()}_AT", "direction": "DESC"},
            filter=filters or None,
        )
        if not reply.data["repository"]["hasIssuesEnabled"]:
            raise IssuesSwitchedOff
        connection = reply.data["repository"]["issues"]
        if not any(connection["nodes"] or ()) and any(failure.is_forbidden for failure in reply.failures):
            raise Rejected("GitHub refused to list issues.")
        # A field that fails can take its whole issue with it. Smaller pages find out which one that is.
        if connection["nodes"] is None or (query != _NUMBERS and None in connection["nodes"]):
            raise TooHeavy(INCOMPLETE)
        issues, unreadable = [], []
        for index, node in enumerate(connection["nodes"]):
            if node and (query == _NUMBERS or failures_in(reply, "issues", "nodes", index)):
                unreadable.append(node["number"])
            elif node:
                issues.append(issue_values.from_node(node))
        length, total = len(connection["nodes"]), connection["totalCount"]
        return IssuePage(issues, unreadable, length, next_cursor(connection), reply.served_at, total)

    @parsing()
    def _from_rest(self, listing: IssueListing, cursor: str, filters: dict[str, str]) -> IssuePage:
        home, (state, order) = f"/repositories/{self._repository_id}", _STATES_AND_ORDERS[listing]
        # With issues off, the list still gives the pull requests.
        is_sweep_start = listing == IssueListing.OPEN and not cursor
        if is_sweep_start and self._transport.get(home).body.get("has_issues") is False:
            raise IssuesSwitchedOff
        wanted = {"state": state, "sort": order, "direction": "desc", **filters, **dict(parse_qsl(cursor))}
        try:
            reply = self._transport.get(f"{home}/issues", per_page=LARGEST_PAGE, **wanted)
        except Unprocessable as error:
            raise BadCursor from error
        if not isinstance(reply.body, list):
            raise Garbled
        issues = [
            issue_values.from_item(item) for item in reply.body if item and not item.get("pull_request")
        ]
        return IssuePage(issues, [], len(reply.body), _next_place(reply), reply.served_at)


def _next_place(reply: Reply) -> str:
    """github.com refuses a high page number unless it comes with the cursor of its link."""
    link = _NEXT_LINK.search(reply.headers.get("link", ""))
    return urlencode([pair for pair in parse_qsl(link[1]) if pair[0] in ("page", "after")]) if link else ""
