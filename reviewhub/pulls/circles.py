"""The rows that say who is around a pull request."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from reviewers.models import Person, Role
from reviewers.picks import Standing
from reviewhub.pulls.models import Assignment, PullArea, PullRequest, Review, Suggestion, Turn

_ON_OFFER = (Standing.SUGGESTED, Standing.OFF_ROSTER, Standing.FALLBACK)


@dataclass(frozen=True)
class Circle:
    turns: list[Turn]
    assignments: list[Assignment]
    reviews: list[Review]
    suggestions: list[Suggestion]
    areas: list[PullArea]

    @classmethod
    def of(cls, pull: PullRequest) -> Self:
        """From what `queue.with_people` has prefetched."""
        return cls(
            turns=list(pull.turns.all()),
            assignments=list(pull.assignments.all()),
            reviews=list(pull.reviews.all()),
            suggestions=list(pull.suggestions.all()),
            areas=list(pull.areas.all()),
        )


def circles_for_rows(pull_ids: Collection[int], roles: Mapping[int, Role]) -> dict[int, Circle]:
    """Only what a row of the queue shows. Prefetching it all would take longer than drawing the page."""
    turns = list(Turn.objects.filter(pull__in=pull_ids).defer("since", "is_estimate", "evidence"))
    assignments = list(Assignment.objects.filter(pull__in=pull_ids).only("pull", "person", "kind"))
    reviews = list(Review.objects.filter(pull__in=pull_ids).only("pull", "reviewer", "verdict"))
    suggestions = list(Suggestion.objects.filter(pk__in=_first_of_each_kind(pull_ids, roles)))
    areas = PullArea.objects.filter(pull__in=pull_ids).select_related("area").only("pull", "area__name")

    held: list[Turn | Assignment | Suggestion] = [*turns, *assignments, *suggestions]
    people = Person.objects.in_bulk({*(row.person_id for row in held), *(row.reviewer_id for row in reviews)})
    for row in held:
        if row.person_id:
            row.person = people[row.person_id]
    for review in reviews:
        if review.reviewer_id:
            review.reviewer = people[review.reviewer_id]
    circles = {pk: Circle([], [], [], [], []) for pk in pull_ids}
    for turn in turns:
        circles[turn.pull_id].turns.append(turn)
    for assignment in assignments:
        circles[assignment.pull_id].assignments.append(assignment)
    for review in reviews:
        circles[review.pull_id].reviews.append(review)
    for suggestion in suggestions:
        circles[suggestion.pull_id].suggestions.append(suggestion)
    for area in areas:
        circles[area.pull_id].areas.append(area)
    return circles


def _first_of_each_kind(pull_ids: Collection[int], roles: Mapping[int, Role]) -> list[int]:
    """The best guess for any look is among these."""
    rows = Suggestion.objects.filter(pull__in=pull_ids, standing__in=_ON_OFFER).reverse()
    columns = rows.values_list("pk", "pull", "person", "standing")
    return list({(pull, standing, roles.get(person)): pk for pk, pull, person, standing in columns}.values())
