"""Changes to a roster."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from reviewers import identity, words
from reviewers.models import Area, Member, Role, Roster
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
            state_areas(member, entry.areas)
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


def state_areas(member: Member, phrases: Sequence[str]) -> None:
    """Record what a member says they know, and link them to the areas that it names."""
    member.stated_areas = list(phrases)
    member.save(update_fields=["stated_areas"])
    known = {
        words.stems(name): area for area in member.roster.areas.all() for name in (area.name, *area.spellings)
    }
    topics = [topic[:200] for phrase in phrases for topic in words.topics(phrase)]
    for topic in topics:
        if words.stems(topic) not in known:
            known[words.stems(topic)] = area_named(member.roster, topic)
    member.areas.set(known[words.stems(topic)] for topic in topics)


def area_named(roster: Roster, name: str) -> Area:
    slug = slugify(name.replace(".", " "), allow_unicode=True)[:200]
    return roster.areas.get_or_create(slug=slug, defaults={"name": name})[0]
