from collections.abc import Sequence
from datetime import date

from django.db import transaction
from django.utils import timezone

from reviewers import identity, stated_areas
from reviewers.models import Member, Person, Role
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.rosters import Actor, conclude, differences, set_member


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
    stated_areas.choose_areas(member, areas)
    today = timezone.localdate()
    member.absences.covering(today).delete()
    if away_until and away_until >= today:
        member.absences.create(first_day=today, last_day=away_until)
    changes = differences(before, _in_words(member))
    if address and identity.add_address(person, address):
        changes = f"{changes}\nAdded the commit address {address.lower()}".strip()
    if changes:
        conclude(repository, actor, changes, person)


def _in_words(member: Member) -> dict[str, str]:
    away_until = member.roster.away_until(timezone.localdate()).get(member.person_id)
    return {
        "Areas": "; ".join(member.stated_areas) or "none",
        "Capacity": "no limit" if member.capacity is None else str(member.capacity),
        "Away": f"until {away_until}" if away_until else "no",
        "May be suggested": "yes" if member.accepts_suggestions else "no",
    }
