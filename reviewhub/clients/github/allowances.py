"""What a credential may do in a repository, and how often."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from reviewhub.clients.github.errors import BadCredentials, NotFound, Rejected, parsing
from reviewhub.clients.github.transport import Transport

_APIS = {"core": "REST", "graphql": "GraphQL"}
_LACKS_PERMISSION = "not accessible"  # As in "Resource not accessible by integration".


@dataclass(frozen=True)
class Quota:
    api: str
    remaining: int
    limit: int
    resets_at: int  # In seconds since 1970.


@parsing()
def quotas(transport: Transport) -> list[Quota]:
    """Asking costs none. An Enterprise Server may set no limit, and then has none to tell."""
    try:
        resources = transport.get("/rate_limit").body["resources"]
    except NotFound:
        return []
    return [
        Quota(api, int(found["remaining"]), int(found["limit"]), int(found["reset"]))
        for name, api in _APIS.items()
        if (found := resources.get(name)) and found["limit"]
    ]


def unreadable(transport: Transport, repository_id: int, branch: str) -> Iterator[str]:
    """A token does not tell its permissions, so each is tried."""
    tip = f"commits/{quote(branch, safe='')}"
    trials = {
        "Contents": "commits",
        "Pull requests": "pulls",
        "Issues": "issues",
        "Commit statuses": f"{tip}/status",
        "Checks": f"{tip}/check-runs",
    }
    for permission, path in trials.items():
        try:
            transport.get(f"/repositories/{repository_id}/{path}", per_page=1)
        except BadCredentials:
            raise
        except Rejected as refusal:
            if _LACKS_PERMISSION in refusal.said:
                yield permission


@parsing()
def may_triage(transport: Transport, repository_id: int) -> bool:
    """Whether the account behind a token has the role that labelling and assigning need."""
    rights = transport.get(f"/repositories/{repository_id}").body.get("permissions", {})
    return bool(rights.get("triage") or rights.get("push"))
