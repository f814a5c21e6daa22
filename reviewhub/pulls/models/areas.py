from django.db import models

from reviewers.models import Area
from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest


class PullArea(models.Model):
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="areas")
    area = models.ForeignKey(Area, models.CASCADE, related_name="matches")
    evidence = models.TextField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["pull", "area"], name="one_match_per_area")]

    def __str__(self) -> str:
        return str(self.area)


class AreaCorrection(models.Model):
    """A person's word that a pull request is in an area, or is not. It outranks all evidence."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="area_corrections")
    area = models.ForeignKey(Area, models.CASCADE, related_name="corrections")
    applies = models.BooleanField()
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pull", "area"], name="one_correction_per_area")]

    def __str__(self) -> str:
        return f"{self.pull} is {'in' if self.applies else 'not in'} {self.area}"
