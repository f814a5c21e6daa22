"""The people around a pull request: who is reviewing it, and who could."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from reviewers.models import Person, Role
from reviewers.ranking import MOST_OF_A_KIND, Standing
from reviewhub.pulls.models import Assignment, Origin, PullRequest, Review, Stage, Suggestion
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
    """Reads only what `queue.with_people` has prefetched."""

    def __init__(self, pull: PullRequest, team: Team) -> None:
        self.pull, self.team = pull, team

    @cached_property
    def seats(self) -> list[Seat]:
        """Those assigned, and those who have reviewed, off the roster too. Bots have no seat."""
        seats: dict[int, Seat] = {}

        def seat_of(person: Person) -> Seat:
            return seats.setdefault(person.pk, Seat(person, self.team.roles.get(person.pk)))

        for assignment in self.pull.assignments.all():
            if assignment.kind != Assignment.Kind.CODE_OWNER:
                seat_of(assignment.person).assignment = assignment
        for review in self.pull.reviews.all():
            if review.reviewer:
                seat = seat_of(review.reviewer)
                holds_verdict = seat.review and seat.review.verdict != Review.Verdict.COMMENT
                if review.verdict != Review.Verdict.COMMENT or not holds_verdict:
                    seat.review = review
        return [s for s in seats.values() if s.person.pk != self.pull.author_id and not s.person.is_bot]

    @property
    def reviewers(self) -> list[Person]:
        return [seat.person for seat in self.seats if seat.assignment or seat.role]

    @cached_property
    def suggested(self) -> list[Suggestion]:
        """For the next look: anyone at first, and committers once a reviewer has approved."""
        backed, fallbacks = list(self._with(Standing.SUGGESTED)), list(self._with(Standing.FALLBACK))
        if self.pull.stage in _FINAL_LOOK:
            backed, fallbacks = (
                [row for row in rows if self.team.roles.get(row.person_id) == Role.COMMITTER]
                for rows in (backed, fallbacks)
            )
        return (backed or fallbacks)[:MOST_OF_A_KIND]

    @cached_property
    def off_roster(self) -> list[Suggestion]:
        return list(self._with(Standing.OFF_ROSTER))

    @cached_property
    def passed_over(self) -> list[Suggestion]:
        return list(self._with(Standing.PASSED_OVER))

    @property
    def best_guess(self) -> Suggestion | None:
        """The one name for a queue row. Knowing the code beats merely being free."""
        backed = [row for row in self.suggested if row.standing == Standing.SUGGESTED]
        outsiders = [] if self.pull.stage in _FINAL_LOOK else self.off_roster
        return next(iter(backed or outsiders or self.suggested), None)

    def _with(self, standing: Standing) -> Iterator[Suggestion]:
        if not self.pull.is_open or self.pull.stage == Stage.DRAFT:
            return
        seated = {person.pk for person in self.reviewers}
        for suggestion in self.pull.suggestions.all():
            if suggestion.standing == standing and suggestion.person_id not in seated:
                yield suggestion
