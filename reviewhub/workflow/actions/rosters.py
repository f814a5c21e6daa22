from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers import identity, membership, roster_page
from reviewers.membership import ImportResult
from reviewers.models import Member, Person, Role, Roster
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Origin, Repository
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, forbid

# Whoever can run commands on the server needs no account, and is recorded as the command line.
Actor = Person | Literal[Origin.COMMAND]


def read_page(content: bytes, role: Role | None) -> roster_page.Page:
    if len(content) > (limit := settings.LIMITS.roster_bytes):
        raise Invalid(f"A roster can have at most {limit:,} bytes. Is this the right file?")
    try:
        return roster_page.read(content, role=role)
    except roster_page.UnreadableRoster as error:
        raise Invalid(str(error)) from error


@transaction.atomic
def import_page(repository: Repository, *, actor: Actor, page: roster_page.Page) -> ImportResult:
    roster = begin(repository, actor)
    was_provisional = roster.is_provisional
    result = membership.import_entries(roster, page.entries)
    if result.added or result.updated or was_provisional:
        named = {"Added": result.added, "Updated": result.updated}
        lines = [f"{what}: {', '.join(handles)}" for what, handles in named.items() if handles]
        conclude(repository, actor, "\n".join([f"Imported a page: {result}", *lines]))
    return result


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
def edit_member(
    repository: Repository,
    *,
    actor: Actor,
    person: Person,
    role: Role,
    areas: Sequence[str],
    address: str,
    capacity: int | None,
    away_until: date | None,
    accepts_suggestions: bool,
) -> None:
    member = set_member(repository, actor=actor, person=person, role=role)
    before = _in_words(member)
    member.capacity, member.accepts_suggestions = capacity, accepts_suggestions
    member.save(update_fields=["capacity", "accepts_suggestions"])
    membership.state_areas(member, areas)
    today = timezone.localdate()
    member.absences.covering(today).delete()
    if away_until and away_until >= today:
        member.absences.create(first_day=today, last_day=away_until)
    changes = differences(before, _in_words(member))
    if address and identity.add_address(person, address):
        changes = f"{changes}\nAdded the commit address {address.lower()}".strip()
    if changes:
        conclude(repository, actor, changes, person)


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
    return Roster.objects.select_for_update(no_key=True).get(pk=repository.roster_id)


def conclude(repository: Repository, actor: Actor, what: str, person: Person | None = None) -> None:
    record(repository, Event.Kind.ROSTER_CHANGED, actor, what, person)
    for affected in repository.roster.repositories.all():
        work.request_restaging(affected)
        work.request_routing_of_all(affected)


def _in_words(member: Member) -> dict[str, str]:
    away_until = member.roster.away_until(timezone.localdate()).get(member.person_id)
    return {
        "Areas": "; ".join(member.stated_areas) or "none",
        "Capacity": "no limit" if member.capacity is None else str(member.capacity),
        "Away": f"until {away_until}" if away_until else "no",
        "May be suggested": "yes" if member.accepts_suggestions else "no",
    }
