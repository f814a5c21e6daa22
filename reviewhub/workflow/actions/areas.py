"""What admins do to a roster's areas."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from reviewers import codeowners, merging, stated_areas, words
from reviewers.models import Area, ListedOwner, Member, Sig
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.rosters import Actor, begin, conclude, differences
from reviewhub.workflow.actions.steps import clean
from reviewhub.workflow.refusals import Invalid, Missing

MOST_IN_A_LIST = 100
LONGEST_ITEM = 200


class InvalidField(Invalid):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Definition:
    name: str
    spellings: Sequence[str] = ()
    paths: Sequence[str] = ()
    title_tags: Sequence[str] = ()
    labels: Sequence[str] = ()
    owners: Collection[Member] = ()
    sig: Sig | None = None


@transaction.atomic
def save(repository: Repository, *, actor: Actor, definition: Definition, area_id: int | None = None) -> Area:
    """Add an area, or change the one with `area_id`."""
    roster = begin(repository, actor)
    area = Area(roster=roster) if area_id is None else _find(roster.areas.all(), area_id)
    before = _in_words(area) if area.pk else None
    area.rename(_free_name(area, definition.name))
    for field in Area.LISTS:
        setattr(area, field, _checked(area, field, getattr(definition, field)))
    if any(each.roster_id != roster.pk for each in (*definition.owners, definition.sig) if each):
        raise Invalid("Choose its owners and its SIG from this roster.")
    area.sig, area.is_confirmed = definition.sig, True
    area.save()
    area.owners.set(definition.owners)
    if before is None:
        _conclude(repository, actor, f"Added the area {area}")
    elif changes := differences(before, _in_words(area)):
        _conclude(repository, actor, f"Changed the area {area}\n{changes}")
    return area


@transaction.atomic
def merge(repository: Repository, *, actor: Actor, area_id: int, into_id: int) -> Area:
    """The other area gains its names, evidence, people and pull requests."""
    areas = begin(repository, actor).areas.all()
    area, into = _find(areas, area_id), _find(areas, into_id)
    if area == into:
        raise Invalid("Choose another area to merge it into.")
    area.spellings.insert(0, area.name)
    area.former_names.insert(0, area.name)
    merging.absorb_area(area, into)
    into.is_confirmed = True
    into.save()
    # What an import gave, a later one can still take away.
    ListedOwner.objects.filter(area=area).exclude(member__in=into.owners.all()).update(area=into)
    into.owners.add(*area.owners.all())
    _move_pulls(area, into)
    area.delete()
    _conclude(repository, actor, f"Merged the area {area} into {into}")
    return into


@transaction.atomic
def set_removed(repository: Repository, *, actor: Actor, area_id: int, is_removed: bool) -> Area:
    """A removed area keeps its definition and its corrections, for when it is restored."""
    area = _find(Area.with_removed.filter(roster=begin(repository, actor)), area_id)
    if area.is_removed != is_removed:
        area.is_removed, area.is_confirmed = is_removed, True
        area.save(update_fields=["is_removed", "is_confirmed"])
        area.matches.all().delete()
        _conclude(repository, actor, f"{'Removed' if is_removed else 'Restored'} the area {area}")
    return area


def _move_pulls(area: Area, into: Area) -> None:
    """Whatever is in either area is in the merged one. Every other correction holds for it too."""
    for one, other in ((area, into), (into, area)):
        one.corrections.filter(applies=False, pull__areas__area=other).delete()
    area.corrections.exclude(pull__area_corrections__area=into).update(area=into)
    area.matches.exclude(pull__areas__area=into).update(area=into)


def _conclude(repository: Repository, actor: Actor, what: str) -> None:
    stated_areas.link_all(repository.roster)
    conclude(repository, actor, what)


def _find(areas: QuerySet[Area], area_id: int) -> Area:
    if area := areas.filter(pk=area_id).first():
        return area
    raise Missing("That area has been removed, or merged into another.")


def _free_name(area: Area, text: str) -> str:
    name = " ".join(clean(text).split())
    if not words.stems(name) or len(name) > Area.LONGEST_NAME:
        raise InvalidField("name", f"Name it after its topic, in at most {Area.LONGEST_NAME} characters.")
    others = Area.with_removed.filter(roster=area.roster).exclude(pk=area.pk)
    if twin := next((other for other in others if words.is_same_name(name, other.name)), None):
        if twin.is_removed:
            raise InvalidField("name", f"The area {twin} was removed. Restore it on the coverage page.")
        raise InvalidField("name", f"There is an area called {twin} already. Edit that, or merge the two.")
    return name


def _checked(area: Area, field: str, texts: Iterable[str]) -> list[str]:
    items = list(dict.fromkeys(item for text in texts if (item := clean(text))))
    # What the standards or a merge gave it is not this admin's to answer for.
    added = [item for item in items if item not in getattr(area, field)]
    if added and (len(items) > MOST_IN_A_LIST or max(map(len, added)) > LONGEST_ITEM):
        raise InvalidField(field, f"Give at most {MOST_IN_A_LIST} lines, of {LONGEST_ITEM} characters each.")
    for item in added if field == "paths" else ():
        if reason := _why_no_pattern(item):
            raise InvalidField(field, f"`{item}` is no path pattern. {reason}")
    return items


def _why_no_pattern(text: str) -> str | None:
    if re.search(r"\w\\\w|^\.{1,2}/|^/$", text):
        return "Write it from the repository's root, with `/` between folders, as in `/src/core/`."
    if re.search(r"[,;] |\{.*,.*\}| @", text):
        return "Give each pattern a line of its own, with nothing else on it."
    return codeowners.why_invalid(text)


def _in_words(area: Area) -> dict[str, str]:
    lists = {field.replace("_", " ").capitalize(): getattr(area, field) for field in Area.LISTS}
    lists["Owners"] = [str(member.person) for member in area.owners.by_name()]
    listed = {title: ", ".join(items) or "none" for title, items in lists.items()}
    return {"Name": area.name, **listed, "SIG": str(area.sig or "none")}
