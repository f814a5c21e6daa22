"""Who can be handed a review today."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from reviewers.models import Role, Roster


@dataclass(frozen=True)
class Availability:
    role: Role
    load: int = 0
    capacity: int | None = None
    away_until: date | None = None
    accepts_suggestions: bool = True

    @property
    def obstacle(self) -> str | None:
        if not self.accepts_suggestions:
            return "Asked not to be suggested"
        if self.away_until:
            return f"Away until {self.away_until.day} {self.away_until:%B}"
        if self.capacity is not None and self.load >= self.capacity:
            return f"At capacity, with {self.load} of {self.capacity} reviews"
        return None


def of(roster: Roster, load: Mapping[int, int]) -> dict[int, Availability]:
    """Of each active member, by person id."""
    away = roster.away_until(timezone.localdate())
    return {
        member.person_id: Availability(
            Role(member.role),
            load.get(member.person_id, 0),
            member.capacity,
            away.get(member.person_id),
            member.accepts_suggestions,
        )
        for member in roster.members.active().filter(person__is_bot=False, person__is_machine_user=False)
    }
