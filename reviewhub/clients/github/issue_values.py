"""An issue as a plain value, from either API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from reviewhub.clients.github import accounts, nodes
from reviewhub.clients.github.errors import parsing
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import Account

# GitHub allows no more labels or assignees than these, so neither list has a second page.
FIELDS = """
fullDatabaseId number title body state stateReason createdAt updatedAt closedAt repository { databaseId }
author { __typename login ... on User { databaseId } ... on Bot { databaseId } }
labels(first: 100) { nodes { name } }
assignees(first: 10) { nodes { __typename login databaseId } }
comments { totalCount }
"""
_CLOSING_REASONS = {"completed", "not_planned", "duplicate"}


@dataclass(frozen=True)
class RemoteIssue:
    id: int
    number: int
    title: str
    body: str
    author: Account | None
    is_open: bool
    closing_reason: str
    labels: Sequence[str]
    assignees: Sequence[Account]
    comment_count: int
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None


@parsing()
def from_node(node: Json) -> RemoteIssue:
    return RemoteIssue(
        id=int(node.get("fullDatabaseId") or node["databaseId"]),
        number=node["number"],
        title=node["title"],
        body=node["body"] or "",
        author=accounts.from_graphql(node["author"]),
        is_open=node["state"] == "OPEN",
        closing_reason=_closing_reason(node["stateReason"]),
        labels=[label["name"] for label in nodes.items(node, "labels")],
        assignees=list(filter(None, map(accounts.from_graphql, nodes.items(node, "assignees")))),
        comment_count=node["comments"]["totalCount"],
        created_at=datetime.fromisoformat(node["createdAt"]),
        updated_at=datetime.fromisoformat(node["updatedAt"]),
        closed_at=datetime.fromisoformat(node["closedAt"]) if node["closedAt"] else None,
    )


@parsing()
def from_item(item: Json) -> RemoteIssue:
    return RemoteIssue(
        id=int(item["id"]),
        number=item["number"],
        title=item["title"],
        body=item.get("body") or "",
        author=accounts.from_rest(item["user"]),
        is_open=item["state"] == "open",
        closing_reason=_closing_reason(item.get("state_reason")),
        labels=[label["name"] for label in item["labels"] if label],
        assignees=list(filter(None, map(accounts.from_rest, item.get("assignees") or ()))),
        comment_count=item["comments"],
        created_at=datetime.fromisoformat(item["created_at"]),
        updated_at=datetime.fromisoformat(item["updated_at"]),
        closed_at=datetime.fromisoformat(item["closed_at"]) if item["closed_at"] else None,
    )


def _closing_reason(given: str | None) -> str:
    return given.lower() if given and given.lower() in _CLOSING_REASONS else ""
