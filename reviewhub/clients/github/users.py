"""Who an account is, and what it may read."""

from urllib.parse import quote

from reviewhub.clients.github import accounts
from reviewhub.clients.github.errors import Garbled, NotFound, parsing
from reviewhub.clients.github.transport import Transport
from reviewhub.clients.github.values import Account


@parsing()
def find_account(transport: Transport, login: str = "") -> Account:
    """Without a login, the account behind the transport's token."""
    user = transport.get(f"/users/{quote(login, safe='')}" if login else "/user").body
    if found := accounts.from_rest(user):
        return found
    raise Garbled


@parsing()
def sees_repository(transport: Transport, repository_id: int) -> bool:
    try:
        return bool(transport.get(f"/repositories/{repository_id}").body["id"] == repository_id)
    except NotFound:
        return False


@parsing()
def may_read(transport: Transport, repository_id: int, github_id: int, login: str) -> bool:
    """GitHub answers by login, which may be someone else's by now. So the id must match too."""
    path = f"/repositories/{repository_id}/collaborators/{quote(login, safe='')}/permission"
    try:
        answer = transport.get(path).body
    except NotFound:
        return False
    is_same_account = (answer["user"] or {}).get("id") == github_id
    return is_same_account and answer["permission"] in ("read", "write", "admin")
