"""Which areas a pull request is in."""

from django.db.models import QuerySet

from reviewers.areas import AreaMatch, AreaMatcher, Subject
from reviewhub.pulls.models import AreaCorrection, PullArea, PullRequest


def place(pull: PullRequest, matcher: AreaMatcher) -> list[AreaMatch]:
    """Find its areas, strongest first, and store them. People's corrections outrank the evidence."""
    labels = [label.name for label in pull.labels.all()]
    earlier = set(pull.areas.values_list("area", flat=True))
    found = matcher.match(Subject(pull.title, pull.paths or [], labels, earlier))
    corrected = {each.area: each for each in corrections(pull)}
    matches = [
        *(
            AreaMatch(area, f"{each.event.actor} put it there", 1.0)
            for area, each in corrected.items()
            if each.applies
        ),
        *(match for match in found if match.area not in corrected),
    ]
    pull.areas.all().delete()
    PullArea.objects.bulk_create(
        PullArea(pull=pull, area=match.area, evidence=match.evidence) for match in matches
    )
    return matches


def corrections(pull: PullRequest) -> QuerySet[AreaCorrection]:
    """Those about an area that its roster still has."""
    standing = pull.area_corrections.filter(area__roster=pull.repository.roster_id, area__is_removed=False)
    return standing.select_related("area", "event__actor").order_by("pk")
