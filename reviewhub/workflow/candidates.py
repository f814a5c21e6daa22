"""Sets what people have done against a roster's rule of thumb, and tells how its nominations stand."""

from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Member, Nomination, Person, Role, Roster, Thresholds
from reviewers.nominating import Evidence, Support
from reviewers.rule_of_thumb import Progress, Rule, Tally
from reviewhub.pulls import contributions
from reviewhub.pulls.contributions import Record
from reviewhub.pulls.models import Repository
from reviewhub.pulls.reach import Reach
from reviewhub.workflow.gathering import is_machine


@dataclass(frozen=True)
class Candidate:
    person: Person
    progress: Progress


@dataclass(frozen=True)
class Standing:
    """How a nomination stands now."""

    nomination: Nomination
    support: Support
    obstacle: str | None  # Why it cannot go on, whoever supports it.

    @property
    def why_not_confirm(self) -> str | None:
        return self.obstacle or self.support.lack

    def awaits(self, committer: Member) -> bool:
        """They could supply the support that it lacks."""
        return not self.obstacle and self.support.would_gain_from(committer.organisation)


class Candidacy:
    """Reads each of a roster's facts once, so make a new one after any change."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster

    @cached_property
    def rule(self) -> Rule:
        return Thresholds.rule_of(self.roster)

    @cached_property
    def reaches(self) -> list[Reach]:
        return Reach.of_each(self.roster)

    @cached_property
    def members(self) -> dict[int, Member]:
        return {member.person_id: member for member in self.roster.members.all()}

    def candidates(self) -> list[Candidate]:
        """Everyone with something to count and no active role, the nearest to the rule first."""
        merged, reviewed = (
            contributions.merged_counts(self.roster),
            contributions.reviewed_counts(self.roster),
        )
        people = Person.objects.only("handle", "name", "is_bot", "is_machine_user").in_bulk(
            merged.keys() | reviewed.keys()
        )
        found = [
            Candidate(person, self._progress(merged[pk], reviewed[pk]))
            for pk, person in people.items()
            if not (is_machine(person) or self.role_of(person))
        ]
        return sorted(found, key=_nearest_first)

    def knows(self, person: Person) -> bool:
        """They have had to do with this roster. Others may be known only from someone else's private work."""
        return (
            person.pk in self.members
            or self.roster.nominations.filter(candidate=person).exists()
            or contributions.has_any(person, self.roster)
        )

    def role_of(self, person: Person) -> str | None:
        member = self.members.get(person.pk)
        return member.role if member and member.is_active else None

    def record_of(self, person: Person) -> Record:
        return Record([], [], []) if is_machine(person) else contributions.record_of(person, self.roster)

    def progress_of(self, record: Record) -> Progress:
        return self._progress(len(record.merged), len(record.reviewed))

    def why_not_candidate(self, person: Person) -> str | None:
        if is_machine(person):
            return f"{person} is a bot, and bots do not review."
        if role := self.role_of(person):
            return f"{person} is a {role} already."
        if not person.handle:
            return f"{person} is only a name, with no handle. An admin can link it to one on the Roster page."
        return None

    def standing_of(self, nomination: Nomination) -> Standing:
        ended = None if nomination.is_open else f"The nomination has been {nomination.state}."
        obstacle = ended or self.why_not_candidate(nomination.candidate)
        return Standing(nomination, nomination.support(self.members), obstacle)

    def evidence_for(self, nomination: Nomination) -> Evidence:
        """As it is now, or as it stood when the nomination was confirmed."""
        if nomination.evidence:
            return Evidence.from_json(nomination.evidence)
        record = self.record_of(nomination.candidate)
        return Evidence(
            self.progress_of(record),
            nomination.support(self.members),
            reach=[str(reach) for reach in self.reaches],
            merged=[str(pull) for pull in record.merged],
            reviewed=[str(pull) for pull in record.reviewed],
        )

    def _progress(self, merged: int, reviewed: int) -> Progress:
        lacks_reviews = any(reach.lacks_reviews for reach in self.reaches)
        return Progress(Tally(merged, reviewed, lacks_reviews), self.rule)


def nominations_awaiting(person: Person) -> dict[Repository, int]:
    """How many lack a second that this committer could give, under the first repository of each roster."""
    # A roster outlasts its last repository for as long as that is being deleted.
    nominations = Nomination.objects.open().filter(roster__in=Repository.objects.values("roster"))
    seats = Member.objects.filter(person=person, role=Role.COMMITTER, roster__in=nominations.values("roster"))
    counts = {}
    for seat in seats.select_related("roster"):
        standings = map(Candidacy(seat.roster).standing_of, seat.roster.nominations.open().with_steps())
        if count := sum(standing.awaits(seat) for standing in standings):
            counts[seat.roster.repositories.earliest("pk")] = count
    return counts


def _nearest_first(candidate: Candidate) -> tuple[float, int, int, str]:
    tally = candidate.progress.tally
    return -candidate.progress.share, -tally.reviewed, -tally.merged, str(candidate.person).casefold()
