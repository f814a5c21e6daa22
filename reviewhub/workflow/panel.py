"""The people around a pull request: who is reviewing it, and who could."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from reviewers.models import Person, Role
from reviewers.picks import MOST_OF_A_KIND, Standing
from reviewhub.analysis.wording import in_words
from reviewhub.pulls.circles import Circle
from reviewhub.pulls.models import Assignment, Origin, PullRequest, Review, Stage, Suggestion
from reviewhub.workflow.gathering import is_machine
from reviewhub.workflow.turns.facts import Team

_FINAL_LOOK = (Stage.READY_FOR_COMMITTER, Stage.APPROVED)


@dataclass
class Seat:
    """One person's part in the review."""

    person: Person
    role: Role | None
    assignment: Assignment | None = None
    review: Review | None = None  # Their verdict, or else their latest comment.

    @property
    def last_change(self) -> datetime | None:
        latest = self.review or self.assignment
        return latest.at if latest else None

    @property
    def can_be_unassigned(self) -> bool:
        return self.assignment is not None and self.assignment.origin == Origin.HERE


class Panel:
    def __init__(self, pull: PullRequest, team: Team, circle: Circle | None = None) -> None:
        self.pull, self.team, self.circle = pull, team, circle or Circle.of(pull)

    @cached_property
    def seats(self) -> list[Seat]:
        """Those assigned, and those who have reviewed, off the roster too. Bots have no seat."""
        seats: dict[int, Seat] = {}

        def seat_of(person: Person) -> Seat:
            return seats.setdefault(person.pk, Seat(person, self.team.roles.get(person.pk)))

        for assignment in self.circle.assignments:
            if assignment.kind != Assignment.Kind.CODE_OWNER:
                seat_of(assignment.person).assignment = assignment
        for review in self.circle.reviews:
            if review.reviewer:
                seat = seat_of(review.reviewer)
                holds_verdict = seat.review and seat.review.verdict != Review.Verdict.COMMENT
                if review.verdict != Review.Verdict.COMMENT or not holds_verdict:
                    seat.review = review
        return [s for s in seats.values() if s.person.pk != self.pull.author_id and not is_machine(s.person)]

    @cached_property
    def reviewers(self) -> list[Person]:
        return [seat.person for seat in self.seats if seat.assignment or seat.role]

    @cached_property
    def suggested(self) -> list[Suggestion]:
        """For the next look: reviewers and then committers at first, and only committers at the last."""
        rows, fallbacks = self._for_this_look(Standing.SUGGESTED), self._for_this_look(Standing.FALLBACK)
        if self._on_this_look and not any(turn.pool for turn in self.circle.turns):
            fallbacks = []
        if rows:  # Reviewers stay on offer even when only committers know the code.
            fallbacks = [row for row in fallbacks if self.team.roles.get(row.person_id) == Role.REVIEWER]
            rows = rows[: MOST_OF_A_KIND - len(fallbacks)]
        rows += fallbacks
        if second := self.second:
            rows = [row for row in rows if row.pk != second.pk]
            rows.insert(0 if self._on_this_look else 1, second)
        return rows[:MOST_OF_A_KIND]

    @cached_property
    def second(self) -> Suggestion | None:
        """Whoever covers most of the areas that its reviewers, or else the first pick, do not."""
        backed = self._for_this_look(Standing.SUGGESTED, Standing.RESERVE)
        leads = self._on_this_look or [row.person for row in backed[:1]]
        worked_in = {row.person_id: row.areas for row in self.circle.suggestions}
        known = {
            area
            for lead in leads
            for areas in (worked_in, self.team.areas)
            for area in areas.get(lead.pk, ())
        }
        gaps = {match.area_id: match.area.name for match in self.circle.areas if match.area_id not in known}
        best = max(backed, key=lambda row: len(gaps.keys() & row.areas), default=None)
        if best is None or self.pull.stage == Stage.APPROVED:
            return None
        if not (covered := [name for area, name in gaps.items() if area in best.areas]):
            return None
        why = f"As a second reviewer beside {in_words(list(map(str, leads)))}, covers {in_words(covered)}"
        second = copy(best)
        second.reasons = [why, *best.reasons]
        return second

    @property
    def are_experts_out(self) -> bool:
        """Some know the code and would take this look, but none of them is available."""
        role = Role.COMMITTER if self.pull.stage in _FINAL_LOOK else Role.REVIEWER
        free, out = (
            any(self.team.roles.get(row.person_id) == role for row in rows)
            for rows in (self._with(Standing.SUGGESTED), self.passed_over)
        )
        return out and not free and not self._on_this_look

    @cached_property
    def off_roster(self) -> list[Suggestion]:
        return list(self._with(Standing.OFF_ROSTER))

    @cached_property
    def passed_over(self) -> list[Suggestion]:
        return [row for row in self._with(Standing.PASSED_OVER) if row.reasons]

    @property
    def best_guess(self) -> Suggestion | None:
        """The one name for a queue row. Knowing the code beats merely being free."""
        outsiders = [] if self.pull.stage in _FINAL_LOOK else self.off_roster
        return next(iter(self._for_this_look(Standing.SUGGESTED) or outsiders or self.suggested), None)

    @cached_property
    def _on_this_look(self) -> list[Person]:
        return [person for person in self.reviewers if self._may_take_this_look(person.pk)]

    def _for_this_look(self, *standings: Standing) -> list[Suggestion]:
        return [row for row in self._with(*standings) if self._may_take_this_look(row.person_id)]

    def _may_take_this_look(self, person: int) -> bool:
        return self.pull.stage not in _FINAL_LOOK or self.team.roles.get(person) == Role.COMMITTER

    def _with(self, *standings: Standing) -> Iterator[Suggestion]:
        if not self.pull.is_open or self.pull.stage == Stage.DRAFT:
            return
        seated = {person.pk for person in self.reviewers}
        for suggestion in self.circle.suggestions:
            if suggestion.standing in standings and suggestion.person_id not in seated:
                yield suggestion
