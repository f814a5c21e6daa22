from datetime import date, timedelta
from typing import NamedTuple, Self

from django.db import models
from django.db.models import F, Q, Value
from django.db.models.functions import Coalesce, Lower, NullIf

from reviewers.models.people import Person


class Role(models.TextChoices):
    REVIEWER = "reviewer"
    COMMITTER = "committer"
    EMERITUS = "emeritus"


class Roster(models.Model):
    """The people who review for one or more repositories."""

    name = models.CharField(max_length=250)
    imported_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_provisional(self) -> bool:
        """Until the project's own list is imported, anyone who knows the code may be suggested."""
        return self.imported_at is None

    def role_of(self, person: Person) -> Role | None:
        """The person's active role. Emeritus people have none."""
        member = self.members.active().filter(person=person).first()
        return Role(member.role) if member else None

    def away_until(self, today: date) -> dict[int, date]:
        """The last day away of those who are away today, by person id. Back-to-back absences are one."""
        absences = Absence.objects.not_over(today).filter(member__roster=self)
        until: dict[int, date] = {}
        for person, first_day, last_day in absences.values_list("member__person", "first_day", "last_day"):
            so_far = until.get(person, today - timedelta(days=1))
            if (first_day - so_far).days <= 1:
                until[person] = max(so_far, last_day)
        return until


class Colleague(NamedTuple):
    roster_id: int
    person_id: int
    name: str
    role: Role


_SHOWN_NAME = Coalesce(NullIf("person__handle", Value("")), "person__name")


class MemberQuerySet(models.QuerySet["Member"]):
    def active(self) -> Self:
        return self.exclude(role=Role.EMERITUS)

    def called(self, text: str) -> "Member | None":
        """A handle goes before a name from git that is spelled like it."""
        namesakes = self.filter(person__in=Person.objects.called(text))
        return namesakes.select_related("person").order_by("-person__handle", "pk").first()

    def colleagues(self) -> list[Colleague]:
        """For a list to choose from, without the cost of the rows."""
        rows = self.order_by(Lower(_SHOWN_NAME)).values_list("roster", "person", _SHOWN_NAME, "role")
        return [Colleague(roster, person, name, Role(role)) for roster, person, name, role in rows]

    def by_name(self) -> Self:
        return self.select_related("person").order_by(Lower(_SHOWN_NAME))


class Member(models.Model):
    roster = models.ForeignKey(Roster, models.CASCADE, related_name="members")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    organisation = models.CharField(max_length=200, blank=True)
    listed_areas = models.JSONField(default=list, blank=True, help_text="As the last import had them.")
    own_areas = models.JSONField(default=list, blank=True, help_text="As last saved on their profile.")
    dropped_areas = models.JSONField(default=list, blank=True, help_text="Listed, and removed there.")
    declined_areas = models.JSONField(default=list, blank=True, help_text="Proposed, and turned down.")
    areas = models.ManyToManyField("reviewers.Area", related_name="members", blank=True)
    capacity = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The most open pull requests to hold at once. Empty for no limit."
    )
    accepts_suggestions = models.BooleanField(default=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["roster", "person"], name="one_membership_per_roster")]

    def __str__(self) -> str:
        return f"{self.person} ({self.role})"

    @property
    def is_active(self) -> bool:
        return self.role != Role.EMERITUS

    @property
    def stated_areas(self) -> list[str]:
        """What they chose, then whatever an import has listed since."""
        decided = {phrase.casefold() for phrase in (*self.own_areas, *self.dropped_areas)}
        return [*self.own_areas, *(each for each in self.listed_areas if each.casefold() not in decided)]


class AbsenceQuerySet(models.QuerySet["Absence"]):
    def not_over(self, today: date) -> Self:
        """Earliest first."""
        return self.filter(last_day__gte=today).order_by("first_day", "last_day")


class Absence(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="absences")
    first_day = models.DateField()
    last_day = models.DateField()

    objects = AbsenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(last_day__gte=F("first_day")), name="absence_runs_forwards")
        ]

    def __str__(self) -> str:
        return f"{self.first_day} to {self.last_day}"
