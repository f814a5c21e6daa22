from django.db import transaction

from reviewers import identity
from reviewers.models import Person, Role, Roster
from reviewhub.accounts.models import ApiToken, GitHubToken, SignInLink
from reviewhub.clients.github.user_tokens import UserTokens
from reviewhub.clients.github.values import Account
from reviewhub.pulls import readership
from reviewhub.pulls.models import Repository
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed


@transaction.atomic
def account_for(handle: str, *, make_admin: bool = False) -> Person:
    """The person with this handle, created with no role if unknown."""
    handle = handle.strip().removeprefix("@")
    if not identity.is_handle(handle):
        raise Invalid(f"{handle!r} is not a GitHub handle. Use letters, digits and hyphens, such as octocat.")
    person = identity.for_handle(handle)
    if make_admin and not person.is_admin:
        person.is_admin = True
        person.save(update_fields=["is_admin"])
    return person


@transaction.atomic
def become_first_admin(handle: str, role: Role | None) -> Person:
    if Person.objects.filter(is_admin=True).exists():
        raise NotAllowed("There is an admin already. Ask them for a sign-in link.")
    person = account_for(handle, make_admin=True)
    if role is None:
        return person
    repositories = list(Repository.objects.all())
    for repository in repositories:
        if repository.roster.role_of(person) != Role.COMMITTER:
            rosters.set_member(repository, actor=person, person=person, role=role)
    if not repositories:
        # The first repository to be added takes this roster over.
        Roster.objects.create(name="").members.create(person=person, role=role)
    return person


@transaction.atomic
def connect_github(account: Account, tokens: UserTokens, *, visitor: Viewer, is_returning: bool) -> Person:
    """The person whose account GitHub has just vouched for. `visitor` is whoever was signed in before."""
    if isinstance(visitor, Person) and not _is_account_of(visitor, account):
        raise NotAllowed(
            f"You are {visitor} here, and {account.login} on GitHub is another account. "
            "Switch accounts on GitHub, or sign out here first."
        )
    person = identity.for_account(account.id, account.login)
    # An admin's handle was only typed in. On GitHub, a name such as `admin` is a stranger's.
    if person.is_admin and not (is_returning or isinstance(visitor, Person)):
        raise NotAllowed(
            "The first time, an admin signs in with a link, and connects GitHub on their account page. "
            f"`reviewhub login-link {account.login}` prints one."
        )
    GitHubToken.objects.store(person, tokens)
    SignInLink.objects.filter(person=person).delete()  # Its holder could now review on GitHub in their name.
    return person


@transaction.atomic
def disconnect_github(*, actor: Person) -> None:
    """Drop their token, and whatever it has shown that they can read."""
    GitHubToken.objects.filter(person=actor).delete()
    actor.read_access.all().delete()
    readership.request_check(actor)


@transaction.atomic
def create_token(person: Person, name: str, *, uploads_to: Repository | None = None) -> str:
    """The new API token's secret, which cannot be had again."""
    name = name.strip()
    if len(name) > ApiToken.LONGEST_NAME or not name.isprintable():
        raise Invalid(f"A token's name is one line of at most {ApiToken.LONGEST_NAME} characters.")
    # So reloading the page that shows a new token makes no second one.
    if name and person.api_tokens.filter(name=name).exists():
        raise Invalid(f"There is a token called “{name}” already. Revoke it, or choose another name.")
    readership.request_check(person)
    return ApiToken.objects.issue(person, name, uploads_to_id=uploads_to.pk if uploads_to else None)


def revoke_token(token_id: int, *, actor: rosters.Actor) -> ApiToken:
    tokens = ApiToken.objects.revocable_by(actor) if isinstance(actor, Person) else ApiToken.objects.all()
    token = tokens.filter(pk=token_id).select_related("person").first()
    if token is None:
        raise Missing(f"There is no token {token_id}. `reviewhub token list` shows them.")
    token.delete()
    return token


def _is_account_of(person: Person, account: Account) -> bool:
    if person.github_id is None:
        return person.handle.lower() == account.login.lower()
    return person.github_id == account.id
