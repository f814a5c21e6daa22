"""What admins change for the whole installation. Each change goes into every repository's log."""

from collections.abc import Mapping

from django.db import transaction

from reviewers.models import Person
from reviewhub.accounts import site
from reviewhub.accounts.models import ApiToken, GitHubToken, SignInLink
from reviewhub.accounts.site import Credential
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, ModelSetup, Repository, SlackWebhook
from reviewhub.workflow.actions import sharing
from reviewhub.workflow.actions.accounts import account_for
from reviewhub.workflow.actions.rosters import record
from reviewhub.workflow.policy import why_not_change_site
from reviewhub.workflow.refusals import Invalid, forbid


@transaction.atomic
def set_credential(credential: Credential, values: Mapping[str, str], *, actor: Person) -> None:
    """With no values, it is removed."""
    forbid(why_not_change_site(actor))
    if credential.is_from_environment:
        raise Invalid("The environment sets this, so change it there and restart.")
    before = credential.read()
    credential.store(values)
    _log(actor, f"{credential.label}: {'set' if values else 'removed'}")
    if credential is Credential.GITHUB:
        if credential.read() != before:  # A rate limit is on the credential.
            work.resume_reading_github()
        work.request_checkups()
        for repository in Repository.objects.filter(source=Repository.Source.GITHUB):
            work.request_sync(repository)


@transaction.atomic
def set_anonymous_reading(is_allowed: bool, *, actor: Person) -> None:
    forbid(why_not_change_site(actor))
    site.store_anonymous_reading(is_allowed)
    _log(actor, f"Reading without signing in: {'on' if is_allowed else 'off'}")


@transaction.atomic
def set_admin(whom: Person | str, is_admin: bool, *, actor: Person) -> Person:
    # Locked, or two admins could each remove the other.
    admins = list(Person.objects.filter(is_admin=True).select_for_update(no_key=True).order_by("pk"))
    forbid(why_not_change_site(actor))
    person = _person(whom)
    if not is_admin and admins == [person]:
        raise Invalid(f"{person} is the only admin. Add another first.")
    if person.is_admin != is_admin:
        Person.objects.filter(pk=person.pk).update(is_admin=is_admin)
        _log(actor, f"{person} is {'now' if is_admin else 'no longer'} an admin")
    return person


@transaction.atomic
def set_machine_user(whom: Person | str, is_machine: bool, *, actor: Person) -> Person:
    forbid(why_not_change_site(actor))
    person = _person(whom)
    if person.is_machine_user != is_machine:
        Person.objects.filter(pk=person.pk).update(is_machine_user=is_machine)
        _log(actor, f"{person} {'now' if is_machine else 'no longer'} counts as a bot")
        for repository in Repository.objects.all():
            work.request_restaging(repository)
            work.request_routing_of_all(repository)
    return person


@transaction.atomic
def invite(handle: str, *, actor: Person) -> str:
    """The secret of a one-use sign-in link."""
    forbid(why_not_change_site(actor))
    person = account_for(handle)
    if person != actor and GitHubToken.objects.usable().filter(person=person).exists():
        raise Invalid(
            f"{person} signs in with GitHub. A link would let its holder review there in their name."
        )
    _log(actor, f"Made a sign-in link for {person}")
    return SignInLink.objects.issue(person)


@transaction.atomic
def remove_repository(repository: Repository, *, actor: Person, typed_name: str) -> None:
    """It is gone at once, and its name is free. A job then deletes its rows."""
    forbid(why_not_change_site(actor))
    if typed_name.strip().lower() != repository.full_name.lower():
        raise Invalid(f"Type {repository} to confirm.")
    # A shared roster would go on counting its rows until they are deleted, and keep its areas for good.
    sharing.part(repository, actor=actor)
    ApiToken.objects.filter(uploads_to=repository).delete()
    ModelSetup.objects.filter(repository=repository).delete()
    repository.slack_channels.all().delete()
    SlackWebhook.objects.unused().delete()
    work.cancel_all(repository)
    freed = {"full_name": f"-/{repository.pk}", "former_name": "", "github_id": None, "writes_since": None}
    Repository.objects.filter(pk=repository.pk).update(is_removed=True, **freed)
    _log(actor, f"Removed the repository {repository}")
    work.DELETE_REPOSITORY.enqueue(repository.pk)


def _person(whom: Person | str) -> Person:
    return account_for(whom) if isinstance(whom, str) else Person.objects.get(pk=whom.pk)


def _log(actor: Person, text: str) -> None:
    for repository in Repository.objects.all():
        record(repository, Event.Kind.SETTINGS_CHANGED, actor, text)
