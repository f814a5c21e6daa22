"""Sets the owners that a page gives, and takes back only those that a page gave."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from reviewers import stated_areas, words
from reviewers.membership.results import Change
from reviewers.membership.sources import Source
from reviewers.models import Area, Member, Roster
from reviewers.models.listings import ListedOwner
from reviewers.roster_page import split_areas

Ownership = tuple[Area, Member]


def import_owners(
    roster: Roster, owners: Mapping[str, Sequence[Member]], listed: Collection[Member], source: Source
) -> list[Change]:
    """A page imported by hand speaks only for the areas and the people that it names."""
    wanted = _by_area(roster, owners)
    records = ListedOwner.objects.filter(member__roster=roster).select_related("area", "member__person")
    own: dict[Ownership, ListedOwner] = {}
    of_other_files: dict[Ownership, ListedOwner] = {}
    for record in records.order_by("pk"):
        is_covered = record.file == source.file != "" or record.area in wanted or record.member in listed
        if source.is_other_file(record.file):
            of_other_files[record.area, record.member] = record
        elif is_covered:
            own[record.area, record.member] = record

    changes: dict[Area, list[str]] = defaultdict(list)
    for area, members in wanted.items():
        current = set(area.owners.all())
        for member in members:
            if earlier := own.pop((area, member), None):
                ListedOwner.objects.filter(pk=earlier.pk).update(file=source.file)
                continue
            other = of_other_files.get((area, member))
            was_owner = other.was_owner if other else member in current
            ListedOwner.objects.create(area=area, member=member, file=source.file, was_owner=was_owner)
            if member not in current:
                area.owners.add(member)
                changes[area].append(f"+{member.person}")
    for (area, member), record in own.items():
        if source.file and record.file != source.file and area not in wanted:
            continue  # A followed file that has never named this area has no say in it.
        record.delete()
        is_kept = record.was_owner or (area, member) in of_other_files
        if not is_kept and area.owners.contains(member):
            area.owners.remove(member)
            changes[area].append(f"−{member.person}")
    return [Change(area.name, [", ".join(steps)]) for area, steps in changes.items()]


def _by_area(roster: Roster, owners: Mapping[str, Sequence[Member]]) -> dict[Area, list[Member]]:
    known = {name.casefold() for name in roster.areas.values_list("name", flat=True)}
    wanted: dict[Area, list[Member]] = {}
    for heading, members in owners.items():
        for name in [heading] if heading.casefold() in known else _names_in(heading):
            area = stated_areas.area_named(roster, name)
            wanted[area] = list(dict.fromkeys([*wanted.get(area, ()), *members]))
    return wanted


def _names_in(heading: str) -> list[str]:
    """There are three in "CI, Build / Release (wheels)", and one in "Intel CPU/GPU"."""
    names = split_areas(re.sub(r"\([^()]*\)", " ", heading).replace(" / ", ","))
    return [name[:200] for name in names if words.stems(name)]
