"""What a figure is about: a repository, and for some a period that ends today."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from django.utils import timezone

from reviewhub.errors import BadInput
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.models.repositories import Viewer

PERIODS = {14: "2 weeks", 28: "4 weeks", 91: "13 weeks", 364: "52 weeks"}
USUAL_DAYS = 28


@dataclass(frozen=True)
class Scope:
    repository: Repository
    viewer: Viewer
    days: int = USUAL_DAYS
    now: datetime = field(default_factory=timezone.now)

    @property
    def pulls(self) -> PullRequestQuerySet:
        return PullRequest.objects.filter(repository=self.repository)

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def first_day(self) -> date:
        return self.today - timedelta(days=self.days - 1)


def read_days(text: str) -> int:
    choices = {str(days): days for days in PERIODS}
    if text and text not in choices:
        raise BadInput(f"`days` must be one of {', '.join(choices)}.")
    return choices.get(text, USUAL_DAYS)
