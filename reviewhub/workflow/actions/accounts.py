from django.db import transaction

from reviewers import identity
from reviewers.models import Person, Role, Roster
from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls import readership
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions import rosters
from reviewhub.workflow.refusals import Invalid, NotAllowed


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
def disconnect_github(*, actor: Person) -> None:
    """Drop their token, and whatever it has shown that they can read."""
    GitHubToken.objects.filter(person=actor).delete()
    actor.read_access.all().delete()
    readership.request_check(actor)
