"""What is concluded about an open issue. Every row can be rebuilt from the facts."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from reviewers.models import Area, Person
from reviewhub.pulls.models.issue_distinctions import IssueDistinction
from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.pull_requests import Label


class Advice(models.Model):
    """Rows are stored best first."""

    reason = models.TextField()

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.reason


class IssueArea(Advice):
    issue = models.ForeignKey(Issue, models.CASCADE, related_name="areas")
    area = models.ForeignKey(Area, models.CASCADE, related_name="issues")


class LabelSuggestion(Advice):
    issue = models.ForeignKey(Issue, models.CASCADE, related_name="suggested_labels")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")


class PersonSuggestion(Advice):
    issue = models.ForeignKey(Issue, models.CASCADE, related_name="suggested_people")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")


class LikelyOriginalQuerySet(models.QuerySet["LikelyOriginal"]):
    def standing(self) -> Self:
        """Those that nobody has denied."""
        return self.exclude(Exists(IssueDistinction.objects.between(OuterRef("issue"), OuterRef("original"))))


class LikelyOriginal(Advice):
    """An earlier issue, open or closed, that this one seems to repeat."""

    issue = models.ForeignKey(Issue, models.CASCADE, related_name="likely_originals")
    original = models.ForeignKey(Issue, models.CASCADE, related_name="likely_repeats")

    objects = LikelyOriginalQuerySet.as_manager()
