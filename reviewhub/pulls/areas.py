"""Which areas a pull request is in."""

from reviewers.areas import AreaMatch, AreaMatcher, Subject
from reviewhub.pulls.models import PullArea, PullRequest


def place(pull: PullRequest, matcher: AreaMatcher) -> list[AreaMatch]:
    """Find its areas, strongest first, and store them."""
    matches = matcher.match(
        Subject(pull.title, pull.paths or [], [label.name for label in pull.labels.all()])
    )
    pull.areas.all().delete()
    PullArea.objects.bulk_create(
        PullArea(pull=pull, area=match.area, evidence=match.evidence) for match in matches
    )
    return matches
