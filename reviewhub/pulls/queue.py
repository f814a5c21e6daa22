"""Orders and groups pull requests for the queue."""

from django.db import models
from django.db.models import Case, Count, Expression, F, OrderBy, Prefetch, Q, When

from reviewers.models import Person
from reviewhub.pulls import piles
from reviewhub.pulls.models import Assignment, Expedite, PullArea, Review, Stage, Stance, Suggestion, Turn
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.models.repositories import Viewer


class Sort(models.TextChoices):
    WAIT = "wait", "Longest wait"
    SEVERITY = "severity", "Worst findings"
    UPDATED = "updated", "Recently active"
    NEWEST = "newest", "Newest"
    SMALLEST = "smallest", "Smallest"


class Section(models.IntegerChoices):
    YOUR_TURN = 1, "Your turn"
    READY = 2, "Ready for a committer"
    NEEDS_REVIEWER = 3, "Needs a reviewer"
    WAITING = 4, "Waiting on others"


_LONGEST_WAIT = (F("waiting_since").asc(nulls_last=True), F("number").asc())
ORDERINGS = {
    Sort.WAIT: _LONGEST_WAIT,
    Sort.SEVERITY: (*(F(count).desc(nulls_last=True) for count in ("p0", "p1", "p2", "p3")), *_LONGEST_WAIT),
    Sort.UPDATED: (F("updated_at").desc(), F("number").desc()),
    Sort.NEWEST: (F("created_at").desc(), F("number").desc()),
    Sort.SMALLEST: ((F("added") + F("removed")).asc(nulls_last=True), *_LONGEST_WAIT),
}


def sorted_by(pulls: PullRequestQuerySet, sort: Sort) -> PullRequestQuerySet:
    return pulls.order_by(*ORDERINGS[sort])


def most_pressing_first(since: F | Expression) -> list[OrderBy]:
    """Expedited ones lead and conflicting ones trail. Otherwise the longest wait comes first."""
    return [
        Case(When(piles.has(Expedite.objects.in_force()), then=0), default=1).asc(),
        Case(When(has_conflict=True, then=1), default=0).asc(),
        since.asc(nulls_last=True),
        F("number").asc(),
    ]


def section_for(viewer: Viewer) -> Case:
    cases = [
        When(Q(stage=Stage.READY_FOR_COMMITTER) & piles.is_with_project(), then=Section.READY.value),
        When(Q(stage=Stage.NEEDS_REVIEWER) & piles.is_with_project(), then=Section.NEEDS_REVIEWER.value),
    ]
    if isinstance(viewer, Person):
        cases.insert(0, When(piles.is_turn_of(viewer), then=Section.YOUR_TURN.value))
    return Case(*cases, default=Section.WAITING.value)


def count_by(pulls: PullRequestQuerySet, column: str) -> dict[str | int, int]:
    return dict(pulls.order_by().values_list(column).annotate(count=Count("pk")))


def with_turns(pulls: PullRequestQuerySet) -> PullRequestQuerySet:
    turns = Prefetch("turns", Turn.objects.select_related("person", "evidence__actor"))
    return pulls.select_related("author", "expedite__event__actor").prefetch_related(turns)


def with_verdicts(pulls: PullRequestQuerySet) -> PullRequestQuerySet:
    return with_turns(pulls).prefetch_related(
        Prefetch("assignments", Assignment.objects.select_related("person")),
        Prefetch("reviews", Review.objects.select_related("reviewer")),
        Prefetch("stances", Stance.objects.select_related("person", "review")),
    )


def with_people(pulls: PullRequestQuerySet) -> PullRequestQuerySet:
    """All that a pull request's side column shows, in a fixed number of queries."""
    return with_verdicts(pulls).prefetch_related(
        "labels",
        Prefetch("areas", PullArea.objects.select_related("area")),
        Prefetch("suggestions", Suggestion.objects.select_related("person")),
    )
