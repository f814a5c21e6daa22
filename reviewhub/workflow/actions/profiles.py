"""What people say about themselves: their areas, their capacity and their time away."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from reviewers import stated_areas
from reviewers.models import Member, Person
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.rosters import conclude, differences, lock, log
from reviewhub.workflow.actions.steps import clean, clean_name
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing, forbid

FURTHEST_ABSENCE = timedelta(days=2 * 365)


@transaction.atomic
def edit(
    repository: Repository,
    *,
    actor: Person,
    person: Person,
    areas: Sequence[str] | None,
    organisation: str,
    capacity: int | None,
    accepts_suggestions: bool,
) -> None:
    """With no `areas`, those that came from an import go on following it."""
    member = _begin(repository, actor, person)
    before = _in_words(member)
    member.organisation = _one_line(organisation)
    member.capacity, member.accepts_suggestions = capacity, accepts_suggestions
    member.save(update_fields=["organisation", "capacity", "accepts_suggestions"])
    if areas is not None:
        _choose(member, areas)
    if changes := differences(before, _in_words(member)):
        conclude(repository, actor, changes, person)


@transaction.atomic
def confirm_area(repository: Repository, *, actor: Person, person: Person, name: str) -> None:
    member, name = _begin(repository, actor, person), _area_name(name)
    if _choose(member, [*member.stated_areas, name]):
        conclude(repository, actor, f"Confirmed the proposed area {name}", person)


@transaction.atomic
def decline_area(repository: Repository, *, actor: Person, person: Person, name: str) -> None:
    """It is not proposed again. No suggestion changes, so nothing is routed."""
    member, name = _begin(repository, actor, person), _area_name(name)
    if name not in member.declined_areas:
        member.declined_areas.append(name)
        member.save(update_fields=["declined_areas"])
        log(repository, actor, f"Declined the proposed area {name}", person)


@transaction.atomic
def add_absence(
    repository: Repository, *, actor: Person, person: Person, first_day: date, last_day: date
) -> None:
    member, today = _begin(repository, actor, person), timezone.localdate()
    if last_day < first_day:
        raise Invalid("The last day comes before the first.")
    if not today <= last_day <= today + FURTHEST_ABSENCE:
        raise Invalid("Choose a last day from today to two years ahead.")
    if not member.absences.filter(first_day__lte=first_day, last_day__gte=last_day).exists():
        absence = member.absences.create(first_day=first_day, last_day=last_day)
        conclude(repository, actor, f"Away from {absence}", person)


@transaction.atomic
def remove_absence(repository: Repository, *, actor: Person, person: Person, absence_id: int) -> None:
    if absence := _begin(repository, actor, person).absences.filter(pk=absence_id).first():
        absence.delete()
        conclude(repository, actor, f"No longer away from {absence}", person)


def _begin(repository: Repository, actor: Person, owner: Person) -> Member:
    forbid(Policy.of(actor, repository).why_not_edit_profile(owner))
    if member := lock(repository).members.filter(person=owner).first():
        return member
    raise Missing(f"{owner} is not on the roster.")


def _choose(member: Member, phrases: Iterable[str]) -> bool:
    """False if those were their areas already."""
    distinct: dict[str, str] = {}
    for phrase in map(_one_line, phrases):
        distinct.setdefault(phrase.casefold(), phrase)
    if (chosen := list(distinct.values())) == member.stated_areas:
        return False
    stated_areas.choose_areas(member, chosen)
    return True


def _area_name(text: str) -> str:
    return _one_line(clean_name(text, if_empty="Name the area."))


def _one_line(text: str) -> str:
    return " ".join(clean(text).split())


def _in_words(member: Member) -> dict[str, str]:
    return {
        "Areas": "; ".join(member.stated_areas) or "none",
        "Organisation": member.organisation or "none",
        "Capacity": "no limit" if member.capacity is None else str(member.capacity),
        "May be suggested": "yes" if member.accepts_suggestions else "no",
    }
