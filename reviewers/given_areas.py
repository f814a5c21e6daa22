"""Areas that a project declares, merged with what people have made of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db import transaction

from reviewers import stated_areas, words
from reviewers.models import Area, Roster

Definition = Mapping[str, Sequence[str]]

_LISTS = ("spellings", "paths", "title_tags", "labels")


@transaction.atomic
def adopt(roster: Roster, definitions: Mapping[str, Definition], *, giver: str) -> None:
    """Apply what has changed since `giver` last declared its areas, so that people's edits stay."""
    roster = Roster.objects.select_for_update(no_key=True).get(pk=roster.pk)
    by_words = {words.stems(area.name): area for area in roster.areas.all()}
    declared: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, definition in definitions.items():
        area = by_words.get(words.stems(name)) or stated_areas.area_named(roster, name)
        for field in _LISTS:
            declared[area.pk][field] += definition.get(field, ())

    areas = list(roster.areas.all())
    # A bare area is only a phrase from the roster page. Its members get it back, or the one that spells it.
    spellings = {words.stems(each) for definition in declared.values() for each in definition["spellings"]}
    for area in areas:
        was_given = giver in area.given
        _merge(area, giver, declared.get(area.pk))
        if (was_given or words.stems(area.name) in spellings) and _is_bare(area):
            area.delete()
    for member in roster.members.all():
        stated_areas.link(member)


def _merge(area: Area, giver: str, definition: Definition | None) -> None:
    others = {name: each for name, each in area.given.items() if name != giver}
    given = others if definition is None else others | {giver: dict(definition)}
    for field in _LISTS:
        before, after = _items(area.given, field), _items(given, field)
        kept = [item for item in getattr(area, field) if item in after or item not in before]
        setattr(area, field, list(dict.fromkeys([*kept, *(item for item in after if item not in before)])))
    area.given = given
    area.save()


def _items(given: Mapping[str, Definition], field: str) -> list[str]:
    return [item for definition in given.values() for item in definition[field]]


def _is_bare(area: Area) -> bool:
    has_content = area.given or area.sig_id or any(getattr(area, field) for field in _LISTS)
    return not has_content and not area.owners.exists()
