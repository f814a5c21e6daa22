"""A pull request's areas, and what the viewer may correct."""

from functools import cached_property

from django.db.models import QuerySet
from django.db.models.functions import Lower

from reviewers.models import Area
from reviewhub.pulls import areas
from reviewhub.pulls.models import AreaCorrection, PullArea, PullRequest
from reviewhub.pulls.seldom import seldom_any
from reviewhub.workflow.policy import Policy


class Areas:
    def __init__(self, pull: PullRequest, policy: Policy) -> None:
        self.pull = pull
        self.may_correct = not policy.why_not_correct_areas(pull)

    @cached_property
    def corrections(self) -> list[AreaCorrection]:
        return seldom_any(areas.corrections(self.pull))

    @property
    def by_evidence(self) -> list[PullArea]:
        corrected = {each.area_id for each in self.corrections}
        return [match for match in self.pull.areas.all() if match.area_id not in corrected]

    @property
    def others(self) -> QuerySet[Area]:
        return self.pull.repository.roster.areas.exclude(matches__pull=self.pull).order_by(Lower("name"))
