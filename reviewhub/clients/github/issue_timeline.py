"""An issue's timeline in REST, as far as it can tell of a write of ours."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from reviewhub.clients.github import accounts
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import RemoteEvent

_KINDS = {
    "commented": "commented",
    "labeled": "labeled",
    "unlabeled": "unlabeled",
    "assigned": "assignee_added",
    "unassigned": "assignee_removed",
    "closed": "closed",
    "reopened": "reopened",
}


def events_in(items: Iterable[Json]) -> Iterator[RemoteEvent]:
    for item in items:
        if kind := _KINDS.get(item["event"]):
            yield RemoteEvent(
                id=item["node_id"],
                kind=kind,
                at=datetime.fromisoformat(item["created_at"]),
                actor=accounts.from_rest(item.get("actor") or item.get("user")),
                person=accounts.from_rest(item.get("assignee")),
                subject=(item.get("label") or {}).get("name", ""),
                text=item.get("body") or "",
            )
