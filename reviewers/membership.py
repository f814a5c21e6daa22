"""Changes to a roster."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from reviewers import identity, stated_areas
from reviewers.models import Role, Roster
from reviewers.roster_page import Entry


@dataclass
class ImportResult:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{len(self.added)} added, {len(self.updated)} updated, {len(self.unchanged)} unchanged"


@transaction.atomic
def import_entries(roster: Roster, entries: Iterable[Entry]) -> ImportResult:
    """Add and update people. Nobody is removed, and a page of reviewers demotes no committer."""
    result = ImportResult()
    for entry in entries:
        person = identity.for_handle(entry.handle)
        member, is_new = roster.members.get_or_create(person=person, defaults={"role": entry.role})
        before = (member.role, member.stated_areas)
        if (member.role, entry.role) != (Role.COMMITTER, Role.REVIEWER):
            member.role = entry.role
        if entry.areas:
            stated_areas.list_areas(member, entry.areas)
        member.save()
        new_addresses = [email for email in entry.addresses if identity.add_address(person, email)]
        if is_new:
            result.added.append(entry.handle)
        elif new_addresses or before != (member.role, member.stated_areas):
            result.updated.append(entry.handle)
        else:
            result.unchanged.append(entry.handle)
    if result.added or result.updated or roster.is_provisional:
        roster.imported_at = timezone.now()
        roster.save(update_fields=["imported_at"])
    return result
