"""Makes one roster of two, losing nothing of either."""

from django.db import transaction

from reviewers import references, stated_areas, words
from reviewers.models import Area, Member, Role, Roster, Sig

_BY_RANK = (Role.EMERITUS, Role.REVIEWER, Role.COMMITTER)


def higher_role(one: str | None, other: str) -> Role:
    """What someone on both rosters ends up as, so that nobody loses a right."""
    return Role(other if one is None else max(one, other, key=_BY_RANK.index))


@transaction.atomic
def merge(duplicate: Roster, *, into: Roster) -> None:
    """Where the two disagree on anything but a role, `into` decides."""
    members = {member.person_id: member for member in into.members.all()}
    for member in duplicate.members.filter(person__in=members):
        _merge_member(member, members[member.person_id])

    sigs = {sig.name.casefold(): sig for sig in into.sigs.all()}
    for sig in duplicate.sigs.all():
        if same_sig := sigs.get(sig.name.casefold()):
            _replace(sig, same_sig)

    areas = list(into.areas.all())
    by_slug = {area.slug: area for area in areas}
    by_words = {words.stems(name): area for area in areas for name in area.spellings}
    by_words |= {words.stems(area.name): area for area in areas}
    for area in duplicate.areas.all():
        if same_area := by_slug.get(area.slug) or by_words.get(words.stems(area.name)):
            _merge_area(area, same_area)

    into.imported_at = into.imported_at or duplicate.imported_at
    into.save(update_fields=["imported_at"])
    _replace(duplicate, into)
    for member in into.members.all():
        stated_areas.link(member)


def _merge_member(duplicate: Member, into: Member) -> None:
    into.role = higher_role(into.role, duplicate.role)
    into.organisation = into.organisation or duplicate.organisation
    into.capacity = duplicate.capacity if into.capacity is None else into.capacity
    into.accepts_suggestions &= duplicate.accepts_suggestions
    # As their own, or the next import of this roster's page would take them away.
    stated = {phrase.casefold() for phrase in into.stated_areas}
    into.own_areas += [phrase for phrase in duplicate.stated_areas if phrase.casefold() not in stated]
    stated |= {phrase.casefold() for phrase in into.own_areas}
    dropped = _union(into.dropped_areas, duplicate.dropped_areas)
    into.dropped_areas = [phrase for phrase in dropped if phrase.casefold() not in stated]
    into.declined_areas = _union(into.declined_areas, duplicate.declined_areas)
    into.save()
    for absence in into.absences.all():
        duplicate.absences.filter(first_day=absence.first_day, last_day=absence.last_day).delete()
    _replace(duplicate, into)


def _merge_area(duplicate: Area, into: Area) -> None:
    if words.stems(duplicate.name) != words.stems(into.name):
        duplicate.spellings.append(duplicate.name)
    for field in ("spellings", "paths", "title_tags", "labels"):
        setattr(into, field, _union(getattr(into, field), getattr(duplicate, field)))
    into.given = duplicate.given | into.given
    into.sig_id = into.sig_id or duplicate.sig_id
    into.save()
    _replace(duplicate, into)


def _replace(duplicate: Area | Member | Roster | Sig, into: Area | Member | Roster | Sig) -> None:
    references.move(duplicate, into=into)
    duplicate.delete()


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
