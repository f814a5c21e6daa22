"""How a roster meets the work that is open."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Min, Prefetch, Q, QuerySet

from reviewers import availability
from reviewers.availability import Availability
from reviewers.models import Area, Member, Person, Role, Roster
from reviewers.picks import Standing
from reviewhub.pulls import piles
from reviewhub.pulls.models import Assignment, PullRequest, Repository, Stage, Turn

_FIGURES = {
    "waiting": Count("pk"),
    "unclaimed": Count("pk", filter=Q(stage=Stage.NEEDS_REVIEWER)),
    "since": Min("waiting_since"),
}


@dataclass(frozen=True)
class Demand:
    """Open pull requests that wait on the project."""

    waiting: int = 0
    unclaimed: int = 0
    since: datetime | None = None


@dataclass(frozen=True)
class Coverer:
    person: Person
    availability: Availability
    is_owner: bool


@dataclass(frozen=True)
class Tier:
    role: Role
    people: Sequence[Coverer]

    @property
    def available(self) -> int:
        return sum(not each.availability.obstacle for each in self.people)


@dataclass(frozen=True)
class Cover:
    area: Area
    demand: Demand
    people: Sequence[Coverer]

    @property
    def tiers(self) -> list[Tier]:
        return [
            Tier(role, [each for each in self.people if each.availability.role == role])
            for role in (Role.REVIEWER, Role.COMMITTER)
        ]

    @property
    def available(self) -> int:
        return sum(tier.available for tier in self.tiers)

    @property
    def is_gap(self) -> bool:
        return bool(self.demand.waiting and not self.available)


def area_cover(repository: Repository, areas: QuerySet[Area]) -> list[Cover]:
    """Worst first: areas with demand and nobody, and then by demand for each available person."""
    demand = _demand_by_area(repository)
    today = availability.of(repository.roster, review_load(repository.roster))
    members = Member.objects.filter(person__in=today).select_related("person")
    covers = []
    for area in areas.prefetch_related(Prefetch("members", members), Prefetch("owners", members)):
        owners = {member.person for member in area.owners.all()}
        listed = {member.person for member in area.members.all()}
        people = [Coverer(person, today[person.pk], person in owners) for person in owners | listed]
        people.sort(key=lambda each: (bool(each.availability.obstacle), str(each.person).casefold()))
        covers.append(Cover(area, demand.get(area.pk, Demand()), people))
    return sorted(covers, key=_worst_first)


def demand_in_no_area(repository: Repository) -> Demand:
    return Demand(**_waiting(repository).filter(areas=None).aggregate(**_FIGURES))


def _demand_by_area(repository: Repository) -> dict[int, Demand]:
    rows = _waiting(repository).values_list("areas__area").annotate(**_FIGURES)
    return {area: Demand(*figures) for area, *figures in rows}


def _waiting(repository: Repository) -> QuerySet[PullRequest]:
    return repository.pulls.open().filter(piles.is_with_project())


def _worst_first(cover: Cover) -> tuple[bool, float, int, str]:
    each = cover.demand.waiting / max(cover.available, 1)
    return not cover.is_gap, -each, -cover.demand.unclaimed, cover.area.name.casefold()


def review_load(roster: Roster, *, of: Collection[int] | None = None) -> Counter[int]:
    return Counter(person for person, _ in held_reviews(roster, of=of))


def held_reviews(roster: Roster, *, of: Collection[int] | None = None) -> set[tuple[int, int]]:
    """Each person's id with each open pull request that they are assigned or owe a look. Not suggestions."""
    wanted = Q(pull__state=PullRequest.State.OPEN, pull__repository__in=roster.repositories.values("pk"))
    wanted &= Q() if of is None else Q(person__in=of)
    return {
        pair for rows in _holds() for pair in rows.filter(wanted).order_by().values_list("person", "pull")
    }


def is_held_by(people: Collection[int]) -> Q:
    assigned, owed = (piles.has(rows.filter(person__in=people)) for rows in _holds())
    return assigned | owed


def _holds() -> tuple[QuerySet[Assignment], QuerySet[Turn]]:
    by_others = ~Q(person=F("pull__author"))
    return (
        Assignment.objects.filter(by_others).exclude(kind=Assignment.Kind.CODE_OWNER),
        Turn.objects.filter(by_others, pull__stage=Stage.RE_REVIEW, person__isnull=False),
    )


def unlisted_experts(repository: Repository) -> QuerySet[Person]:
    """People off the roster, each with `fits`: for how many open pull requests they know the code."""
    experts = Person.objects.exclude(memberships__roster=repository.roster).filter(
        suggestions__pull__repository=repository,
        suggestions__pull__state=PullRequest.State.OPEN,
        suggestions__standing__in=[Standing.SUGGESTED, Standing.OFF_ROSTER],
    )
    return experts.annotate(fits=Count("suggestions")).order_by("-fits", "pk")
