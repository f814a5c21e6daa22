"""Makes one roster of two, losing nothing of either."""

from collections.abc import Hashable
from datetime import datetime

from django.db import transaction

from reviewers import given_areas, references, stated_areas
from reviewers.models import Area, Member, Nomination, Role, Roster, Sig

_BY_RANK = (Role.EMERITUS, Role.REVIEWER, Role.COMMITTER)


def higher_role(one: str | None, other: str) -> Role:
    """What someone on both rosters ends up as, so that nobody loses a right."""
    return Role(other if one is None else max(one, other, key=_BY_RANK.index))


@transaction.atomic
def merge(duplicate: Roster, *, into: Roster) -> None:
    """Where only one of two values can stay, as with a capacity, that of `into` does."""
    members = {member.person_id: member for member in into.members.all()}
    for member in duplicate.members.filter(person__in=members):
        _merge_member(member, members[member.person_id])

    sigs = {sig.name.casefold(): sig for sig in into.sigs.all()}
    for sig in duplicate.sigs.all():
        if same_sig := sigs.get(sig.name.casefold()):
            _replace(sig, same_sig)

    areas = list(Area.with_removed.filter(roster=into).order_by("is_removed", "pk"))
    for area in Area.with_removed.filter(roster=duplicate):
        if same_area := Area.bearing(area.name, areas):
            _merge_area(area, same_area)
        else:
            area.roster = into
            area.rename(area.name)  # Its slug may be taken here.
            area.save()

    # Two rosters that were once one have the same nominations, which may have gone on apart.
    twins = {_origin(nomination): nomination for nomination in into.nominations.with_steps()}
    for nomination in duplicate.nominations.with_steps():
        if twin := twins.get(_origin(nomination)):
            min(nomination, twin, key=_progress).delete()

    into.imported_at = into.imported_at or duplicate.imported_at
    into.save(update_fields=["imported_at"])
    _replace(duplicate, into)
    stated_areas.link_all(into)


def _merge_member(duplicate: Member, into: Member) -> None:
    into.role = higher_role(into.role, duplicate.role)
    into.organisation = into.organisation or duplicate.organisation
    into.capacity = duplicate.capacity if into.capacity is None else into.capacity
    into.accepts_suggestions &= duplicate.accepts_suggestions
    # As their own, or the next import of either roster's page would take the other's away.
    stated = {phrase.casefold() for phrase in into.stated_areas}
    if stated != {phrase.casefold() for phrase in duplicate.stated_areas}:
        brought = [phrase for phrase in duplicate.stated_areas if phrase.casefold() not in stated]
        into.own_areas = [*into.stated_areas, *brought]
        stated |= {phrase.casefold() for phrase in brought}
    dropped = _union(into.dropped_areas, duplicate.dropped_areas)
    into.dropped_areas = [phrase for phrase in dropped if phrase.casefold() not in stated]
    into.declined_areas = _union(into.declined_areas, duplicate.declined_areas)
    into.save()
    for absence in into.absences.all():
        duplicate.absences.filter(first_day=absence.first_day, last_day=absence.last_day).delete()
    _replace(duplicate, into)


def absorb_area(area: Area, into: Area) -> None:
    """Give `into` the other's definition, and leave the saving to the caller."""
    for field in (*Area.LISTS, "former_names"):
        setattr(into, field, _union(getattr(into, field), getattr(area, field)))
    into.given = given_areas.joined(into.given, area.given)
    into.sig_id = into.sig_id or area.sig_id


def _merge_area(duplicate: Area, into: Area) -> None:
    absorb_area(duplicate, into)
    into.is_confirmed |= duplicate.is_confirmed
    into.is_removed &= duplicate.is_removed
    into.save()
    _replace(duplicate, into)


def _origin(nomination: Nomination) -> Hashable:
    first = nomination.steps.all()[0]
    return nomination.candidate_id, first.actor_id, first.at


def _progress(nomination: Nomination) -> tuple[bool, bool, datetime]:
    return nomination.state == Nomination.State.CONFIRMED, not nomination.is_open, nomination.last_step.at


def _replace(duplicate: Area | Member | Roster | Sig, into: Area | Member | Roster | Sig) -> None:
    references.move(duplicate, into=into)
    duplicate.delete()


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
