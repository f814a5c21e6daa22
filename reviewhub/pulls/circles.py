"""The rows that say who is around a pull request."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from reviewers.models import Person, Role
from reviewers.picks import Standing
from reviewhub.pulls.models import Assignment, PullArea, PullRequest, Review, Suggestion, Turn

_RowT = TypeVar("_RowT", Assignment, PullArea, Review, Suggestion, Turn)
_ON_OFFER = (Standing.SUGGESTED, Standing.OFF_ROSTER, Standing.FALLBACK)


@dataclass(frozen=True)
class Circle:
    turns: Sequence[Turn]
    assignments: Sequence[Assignment]
    reviews: Sequence[Review]
    suggestions: Sequence[Suggestion]
    areas: Sequence[PullArea]

    @classmethod
    def of(cls, pull: PullRequest) -> Self:
        """From what `queue.with_people` has prefetched."""
        relations = (pull.turns, pull.assignments, pull.reviews, pull.suggestions, pull.areas)
        return cls(*(list(each.all()) for each in relations))


def circles_for_rows(pull_ids: Collection[int], roles: Mapping[int, Role]) -> dict[int, Circle]:
    """Only what a row of the queue shows. Prefetching it all would take longer than drawing the page."""
    turns = list(Turn.objects.filter(pull__in=pull_ids).defer("since", "is_estimate", "evidence"))
    assignments = list(Assignment.objects.filter(pull__in=pull_ids).only("pull", "person", "kind"))
    reviews = list(Review.objects.filter(pull__in=pull_ids).only("pull", "reviewer", "verdict"))
    suggestions = list(Suggestion.objects.filter(pk__in=_first_of_each_kind(pull_ids, roles)))
    areas = PullArea.objects.filter(pull__in=pull_ids).select_related("area").only("pull", "area__name")

    held = [*turns, *assignments, *suggestions]
    people = Person.objects.in_bulk({*(row.person_id for row in held), *(row.reviewer_id for row in reviews)})
    for row in held:
        if row.person_id:
            row.person = people[row.person_id]
    for review in reviews:
        if review.reviewer_id:
            review.reviewer = people[review.reviewer_id]
    groups = (
        _by_pull(turns),
        _by_pull(assignments),
        _by_pull(reviews),
        _by_pull(suggestions),
        _by_pull(areas),
    )
    return {pk: Circle(*(group[pk] for group in groups)) for pk in pull_ids}


def _first_of_each_kind(pull_ids: Collection[int], roles: Mapping[int, Role]) -> list[int]:
    """The best guess for any look is among these."""
    rows = Suggestion.objects.filter(pull__in=pull_ids, standing__in=_ON_OFFER).reverse()
    columns = rows.values_list("pk", "pull", "person", "standing")
    return list({(pull, standing, roles.get(person)): pk for pk, pull, person, standing in columns}.values())


def _by_pull(rows: Iterable[_RowT]) -> dict[int, list[_RowT]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.pull_id].append(row)
    return groups
