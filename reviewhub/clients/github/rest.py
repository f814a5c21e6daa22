"""GitHub's REST API: all that can be read without a token."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from reviewhub.clients.github import accounts
from reviewhub.clients.github.errors import Garbled, NotFound, parsing
from reviewhub.clients.github.transport import Json, Reply, Transport
from reviewhub.clients.github.values import (
    EVER,
    Account,
    Listing,
    Page,
    RemotePull,
    RemoteRepository,
    ReviewRequest,
    State,
)

PAGE_SIZE = 100

_LISTINGS = {
    Listing.NEWEST_OPEN: {"state": "open", "sort": "updated", "direction": "desc"},
    Listing.ALL_OPEN: {"state": "open", "sort": "created", "direction": "asc"},
    Listing.CHANGED: {"state": "all", "sort": "updated", "direction": "desc"},
    Listing.CLOSED: {"state": "closed", "sort": "updated", "direction": "desc"},
}


@parsing()
def find_repository(transport: Transport, full_name: str, github_id: int | None = None) -> RemoteRepository:
    """By id where it is known: a name can be given up, and taken by another repository."""
    try:
        body = transport.get(f"/repositories/{github_id}" if github_id else f"/repos/{full_name}").body
    except NotFound:
        remedy = "give the token access to it" if transport.has_token else "set GITHUB_TOKEN if it is private"
        raise NotFound(f"GitHub has no repository {full_name}. Check the spelling, or {remedy}.") from None
    owner, name = body["full_name"].split("/")
    return RemoteRepository(
        id=int(body["id"]),
        full_name=f"{owner}/{name}",
        default_branch=body["default_branch"] or "",
        is_public=body["private"] is False,
    )


class RestReader:
    def __init__(self, transport: Transport, repository_id: int) -> None:
        self._transport = transport
        self._repository = f"/repositories/{repository_id}"
        self._pulls = f"{self._repository}/pulls"

    @parsing()
    def page(self, listing: Listing, cursor: str, size: int, since: datetime = EVER) -> Page:
        """`size` is ignored: with sixty requests an hour, every page must be full."""
        number = int(cursor or 1)
        reply = self._transport.get(self._pulls, per_page=PAGE_SIZE, page=number, **_LISTINGS[listing])
        if listing == Listing.ALL_OPEN:
            # A closing shifts later rows to earlier pages. Going from last to first, none slips past.
            following = (number - 1 or None) if cursor else _linked_page(reply, "last")
        else:
            following = _linked_page(reply, "next")
        pulls, unreadable = [], []
        for item in _items(reply):
            try:
                pulls.append(_pull(item))
            except Garbled:
                unreadable.append(int(item["number"]))
        return Page(
            pulls=[pull for pull in pulls if pull.updated_at >= since],
            unreadable=unreadable,
            cursor=str(following or ""),
            served_at=reply.served_at,
            ends_too_old=any(pull.updated_at < since for pull in pulls[-1:]),
        )

    def pull(self, number: int) -> RemotePull:
        return _pull(self._transport.get(f"{self._pulls}/{number}").body)

    def pulls(self, numbers: Sequence[int]) -> list[RemotePull]:
        return []  # REST has no way to ask for several

    @parsing()
    def paths(self, number: int) -> list[str]:
        files = self._every(f"{self._pulls}/{number}/files")
        return [path for file in files for path in (file["filename"], file.get("previous_filename")) if path]

    @parsing()
    def labels(self) -> list[str]:
        return [str(label["name"]) for label in self._every(f"{self._repository}/labels")]

    def _every(self, path: str) -> Iterator[Json]:
        page: int | None = 1
        while page:
            reply = self._transport.get(path, per_page=PAGE_SIZE, page=page)
            yield from _items(reply)
            page = _linked_page(reply, "next")


def _items(reply: Reply) -> list[Json]:
    if not isinstance(reply.body, list):
        raise Garbled
    return [item for item in reply.body if item]


def _linked_page(reply: Reply, relation: str) -> int | None:
    link = re.search(rf'[?&]page=(\d+)[^>]*>; rel="{relation}"', reply.headers.get("link", ""))
    return int(link[1]) if link else None


@parsing()
def _pull(item: Json) -> RemotePull:
    state: State = "merged" if item.get("merged_at") else "open" if item["state"] == "open" else "closed"
    return RemotePull(
        number=item["number"],
        title=item["title"],
        body=item.get("body") or "",
        author=accounts.from_rest(item.get("user")),
        state=state,
        is_draft=bool(item.get("draft")),
        base_branch=item["base"]["ref"],
        head_branch=item["head"]["ref"],
        head=item["head"]["sha"],
        # Before the merge, this field holds only a trial merge.
        merge_commit=(item.get("merge_commit_sha") or "") if state == "merged" else "",
        created_at=datetime.fromisoformat(item["created_at"]),
        updated_at=datetime.fromisoformat(item["updated_at"]),
        closed_at=datetime.fromisoformat(item["closed_at"]) if item.get("closed_at") else None,
        labels=[label["name"] for label in item.get("labels") or () if label],
        assignees=_accounts(item.get("assignees")),
        requests=[ReviewRequest(reviewer) for reviewer in _accounts(item.get("requested_reviewers"))],
    )


def _accounts(users: list[Json | None] | None) -> list[Account]:
    return [known for user in users or () if (known := accounts.from_rest(user))]
