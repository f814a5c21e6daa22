"""How a roster meets the work that is open."""

from collections import Counter

from django.db.models import Count, QuerySet

from reviewers.models import Area, Person, Roster
from reviewers.ranking import Standing
from reviewhub.pulls.models import Assignment, PullRequest, Repository, Stage, Turn


def review_load(roster: Roster) -> Counter[int]:
    """By person id, the open pull requests that they are assigned or owe a look. Suggestions are no load."""
    pulls = PullRequest.objects.open().filter(repository__roster=roster)
    assigned = Assignment.objects.filter(pull__in=pulls).exclude(kind=Assignment.Kind.CODE_OWNER)
    owed = Turn.objects.filter(pull__in=pulls.filter(stage=Stage.RE_REVIEW), person__isnull=False)
    held = {
        (person, pull)
        for rows in (assigned, owed)
        for person, pull, author in rows.values_list("person", "pull", "pull__author")
        if person != author
    }
    return Counter(person for person, _ in held)


def areas_by_demand(repository: Repository) -> QuerySet[Area]:
    """The areas that open pull requests touch, each with `demand`: how many do."""
    areas = Area.objects.filter(
        matches__pull__repository=repository, matches__pull__state=PullRequest.State.OPEN
    )
    return areas.annotate(demand=Count("matches")).order_by("-demand", "slug")


def unlisted_experts(repository: Repository) -> QuerySet[Person]:
    """People off the roster, each with `fits`: for how many open pull requests they know the code."""
    experts = Person.objects.exclude(memberships__roster=repository.roster).filter(
        suggestions__pull__repository=repository,
        suggestions__pull__state=PullRequest.State.OPEN,
        suggestions__standing__in=[Standing.SUGGESTED, Standing.OFF_ROSTER],
    )
    return experts.annotate(fits=Count("suggestions")).order_by("-fits", "pk")
