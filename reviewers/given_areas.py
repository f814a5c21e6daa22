"""Areas that a project declares, merged with what people have made of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db import transaction

from reviewers import stated_areas
from reviewers.models import Area, Roster

Definition = Mapping[str, Sequence[str]]


@transaction.atomic
def adopt(roster: Roster, definitions: Mapping[str, Definition], *, giver: str) -> None:
    """Apply what has changed since `giver` last declared its areas, so that people's edits stay."""
    roster = Roster.objects.select_for_update(no_key=True).get(pk=roster.pk)
    areas = list(Area.with_removed.filter(roster=roster).order_by("is_removed", "pk"))
    declared: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, definition in definitions.items():
        if not (area := Area.bearing(name, areas)):
            areas.append(area := Area.objects.add_to(roster, name))
        elif not area.is_defined and area.pk not in declared:
            area.rename(name)
            area.save()
        for field in Area.LISTS:
            declared[area.pk][field] += definition.get(field, ())

    for area in areas:
        if giver in area.given or area.pk in declared:
            _merge(area, giver, declared.get(area.pk))
            # Those who state it get it back, under their own words for it.
            if not area.is_defined and not area.owners.exists():
                area.delete()
    stated_areas.link_all(roster)


def joined(one: Mapping[str, Definition], other: Mapping[str, Definition]) -> dict[str, Definition]:
    """What each giver has declared of two areas that become one."""
    return {
        giver: {
            field: [item for given in (one, other) if giver in given for item in given[giver][field]]
            for field in Area.LISTS
        }
        for giver in (*one, *other)
    }


def _merge(area: Area, giver: str, definition: Definition | None) -> None:
    others = {name: each for name, each in area.given.items() if name != giver}
    given = others if definition is None else others | {giver: dict(definition)}
    for field in Area.LISTS:
        before, after = _items(area.given, field), _items(given, field)
        kept = [item for item in getattr(area, field) if item in after or item not in before]
        setattr(area, field, list(dict.fromkeys([*kept, *(item for item in after if item not in before)])))
    area.given = given
    area.save()


def _items(given: Mapping[str, Definition], field: str) -> list[str]:
    return [item for definition in given.values() for item in definition[field]]
