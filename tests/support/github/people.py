"""Accounts, their rights, and their tie to ReviewHub's people."""

from urllib.parse import unquote

from tests.support.github.messages import Response
from tests.support.github.rest import user_json
from tests.support.github.routes import not_found, repository_route, route


def connect(github, person):
    """As if the person had signed in with GitHub. Returns their account there."""
    # Not at the top: the stand-in is loaded before Django is.
    from reviewers import identity
    from reviewhub.accounts.models import GitHubToken
    from reviewhub.clients.github.user_tokens import UserTokens

    account = github.account(person.handle)
    identity.for_account(account.id, account.login)
    person.refresh_from_db()
    GitHubToken.objects.store(person, UserTokens.from_reply(github.sign_in.issue(account)))
    return account


@route("GET", "/api/v3/user", "user")
def get_own_account(site, request):
    if request.account is site.app.bot:
        return Response.refusal(403, "Resource not accessible by integration")
    if not request.account:
        return Response.refusal(401, "Requires authentication")
    return Response.json(user_json(request.account) | {"name": None, "email": None})


@route("GET", "/api/v3/users/(?P<login>[^/]+)", "account")
def get_account(site, request, login):
    account = site.find_account(unquote(login))
    return Response.json(user_json(account)) if account else not_found()


@repository_route("GET", "/collaborators/(?P<login>[^/]+)/permission", "permission")
def get_permission(repository, request, login):
    if not (account := repository.site.find_account(unquote(login))):
        return not_found()
    role = "read" if repository.is_readable_by(account) else "none"
    return Response.json({"permission": role, "role_name": role, "user": user_json(account)})
