from collections.abc import Mapping
from typing import Literal

from django.db import transaction

from reviewers import identity
from reviewers.models import Member, Person, Role, Roster
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Origin, Repository
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Outdated, forbid

# Whoever can run commands on the server needs no account, and is recorded as the command line.
Actor = Person | Literal[Origin.COMMAND, Origin.AUTOMATIC]


@transaction.atomic
def set_member(repository: Repository, *, actor: Actor, person: Person, role: Role) -> Member:
    """Put someone on the roster, or change their role."""
    roster = begin(repository, actor)
    if person.is_bot:
        raise Invalid(f"{person} is a bot, and bots do not review.")
    former = roster.members.filter(person=person).first()
    if former and former.role == role:
        return former
    member, _ = roster.members.update_or_create(person=person, defaults={"role": role})
    conclude(repository, actor, f"Role: {former.role if former else 'none'} → {role}", person)
    return member


@transaction.atomic
def add_address(repository: Repository, *, actor: Actor, person: Person, address: str) -> None:
    """Credit someone with the commits that carry an address."""
    begin(repository, actor)
    if identity.add_address(person, address):
        conclude(repository, actor, f"Added the commit address {address.lower()}", person)


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """A line for each thing that changed."""
    return "\n".join(f"{name}: {before[name]} → {now}" for name, now in after.items() if now != before[name])


def record(
    repository: Repository, kind: Event.Kind, actor: Actor, text: str, person: Person | None = None
) -> None:
    by, origin = (actor, Origin.HERE) if isinstance(actor, Person) else (None, actor)
    repository.events.create(kind=kind, origin=origin, actor=by, text=text, person=person)


def begin(repository: Repository, actor: Actor) -> Roster:
    if isinstance(actor, Person):
        forbid(Policy.of(actor, repository).why_not_manage_roster())
    return lock(repository)


def lock(repository: Repository) -> Roster:
    """Its roster, held until the transaction ends."""
    roster = Roster.objects.select_for_update(no_key=True).filter(pk=repository.roster_id).first()
    if roster is None or not roster.repositories.filter(pk=repository.pk).exists():
        raise Outdated(f"{repository} has just been given another roster. Look at it, and try again.")
    return roster


def log(repository: Repository, actor: Actor, what: str, person: Person | None = None) -> list[Repository]:
    """Record a change for every repository that shares the roster, and return those."""
    sharing = list(Repository.objects.filter(roster=repository.roster_id))
    for each in sharing:
        record(each, Event.Kind.ROSTER_CHANGED, actor, what, person)
    return sharing


def conclude(repository: Repository, actor: Actor, what: str, person: Person | None = None) -> None:
    for affected in log(repository, actor, what, person):
        work.request_restaging(affected)
        work.request_routing_of_all(affected)
