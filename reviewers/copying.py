"""Makes a second roster with the same people, areas, SIGs and nominations."""

from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction
from django.db.models import Model

from reviewers.models import Absence, Area, ListedOwner, Listing, Roster, Sig, Thresholds

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Copy:
    """The new rows, by the ids of their originals."""

    roster: Roster
    areas: dict[int, Area]
    sigs: dict[int, Sig]


@transaction.atomic
def copy(original: Roster, *, name: str) -> Copy:
    roster = _clone(original, name=name)
    members = {member.pk: _clone(member, roster=roster) for member in original.members.all()}
    for model in (Absence, Listing):
        for row in model.objects.filter(member__roster=original).order_by("pk"):
            _clone(row, member=members[row.member_id])

    sigs = {}
    for sig in original.sigs.prefetch_related("members"):
        sigs[sig.pk] = _clone(sig, roster=roster)
        sigs[sig.pk].members.set(members[member.pk] for member in sig.members.all())

    areas = {}
    for area in Area.with_removed.filter(roster=original).prefetch_related("members", "owners"):
        areas[area.pk] = _clone(area, roster=roster, sig=sigs[area.sig_id] if area.sig_id else None)
        areas[area.pk].members.set(members[member.pk] for member in area.members.all())
        areas[area.pk].owners.set(members[member.pk] for member in area.owners.all())
    for owner in ListedOwner.objects.filter(area__roster=original):
        _clone(owner, area=areas[owner.area_id], member=members[owner.member_id])

    for thresholds in Thresholds.objects.filter(roster=original):
        _clone(thresholds, roster=roster)
    for nomination in original.nominations.order_by("pk").prefetch_related("steps"):
        twin = _clone(nomination, roster=roster)
        for step in nomination.steps.all():
            _clone(step, nomination=twin)
    return Copy(roster, areas, sigs)


def _clone(row: Row, **changes: object) -> Row:
    fields = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    clone = type(row)(**{name: getattr(row, name) for name in fields})
    for name, value in changes.items():
        setattr(clone, name, value)
    clone.save()
    return clone
