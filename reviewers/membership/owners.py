"""Sets the owners that a page gives, and takes back only those that a page gave."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from reviewers import stated_areas, words
from reviewers.membership.results import Change
from reviewers.membership.sources import Source
from reviewers.models import Area, ListedOwner, Member, Roster
from reviewers.roster_page import split_areas


def import_owners(
    roster: Roster, owners: Mapping[str, Sequence[Member]], listed: Collection[Member], source: Source
) -> list[Change]:
    wanted = _by_area(roster, owners)
    records = list(
        ListedOwner.objects.filter(member__roster=roster)
        .select_related("area", "member__person")
        .order_by("pk")
    )
    replaced = [record for record in records if _is_replaced(record, wanted, listed, source)]
    was_owner = {(record.area, record.member): record.was_owner for record in records}
    earlier = dict.fromkeys((record.area, record.member) for record in replaced)
    now = dict.fromkeys((area, member) for area, members in wanted.items() for member in members)
    elsewhere = {(record.area, record.member) for record in records if source.is_other_file(record.file)}
    current = set(Area.owners.through.objects.filter(member__roster=roster).values_list("area", "member"))

    steps: dict[Area, list[str]] = defaultdict(list)
    for area, member in earlier | now:
        pair, is_owner = (area, member), (area.pk, member.pk) in current
        if pair not in earlier and not is_owner:
            area.owners.add(member)
            steps[area].append(f"+{member.person}")
        elif pair not in now and is_owner and not was_owner[pair] and pair not in elsewhere:
            area.owners.remove(member)
            steps[area].append(f"−{member.person}")
        was_owner.setdefault(pair, is_owner)

    ListedOwner.objects.filter(pk__in=[record.pk for record in replaced]).delete()
    ListedOwner.objects.bulk_create(
        ListedOwner(area=area, member=member, file=source.file, was_owner=was_owner[area, member])
        for area, member in now
    )
    if wanted:
        stated_areas.link_all(roster)
    return [Change(area.name, [", ".join(each)]) for area, each in steps.items()]


def _is_replaced(
    record: ListedOwner, areas: Collection[Area], listed: Collection[Member], source: Source
) -> bool:
    """Beyond a followed file's own records, a page speaks only for the areas and the people that it names."""
    if record.file in source.followed:
        return record.file == source.file
    return bool(areas) and (record.area in areas or record.member in listed)


def _by_area(roster: Roster, owners: Mapping[str, Sequence[Member]]) -> dict[Area, list[Member]]:
    known = {name.casefold() for name in roster.areas.values_list("name", flat=True)}
    wanted: dict[Area, list[Member]] = {}
    for heading, members in owners.items():
        for name in [heading] if heading.casefold() in known else _names_in(heading):
            area = stated_areas.area_named(roster, name)
            wanted[area] = list(dict.fromkeys([*wanted.get(area, ()), *members]))
    return {area: members for area, members in wanted.items() if not area.is_removed}


def _names_in(heading: str) -> list[str]:
    """There are three in "CI, Build / Release (wheels)", and one in "Intel CPU/GPU"."""
    names = split_areas(re.sub(r"\([^()]*\)", " ", heading).replace(" / ", ","))
    return [name[: Area.LONGEST_NAME] for name in names if words.stems(name)]
