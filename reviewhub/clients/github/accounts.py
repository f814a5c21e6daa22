from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import Account

# GraphQL drops a bot's suffix, and an imported account may bear a living person's login.
_SUFFIXES = {"Bot": "[bot]", "Mannequin": "[imported]"}


def from_rest(user: Json | None) -> Account | None:
    return _account(user.get("id"), user.get("login"), user.get("type")) if user else None


def from_graphql(actor: Json | None) -> Account | None:
    return _account(actor.get("databaseId"), actor.get("login"), actor.get("__typename")) if actor else None


def _account(github_id: int | None, login: str | None, kind: str | None) -> Account | None:
    """None for a deleted account: GitHub shows them all as one `ghost`, but they are not one person."""
    if not github_id or not login or login == "ghost":
        return None
    suffix = _SUFFIXES.get(kind or "", "")
    return Account(github_id, login.removesuffix(suffix) + suffix, is_bot=kind == "Bot")
