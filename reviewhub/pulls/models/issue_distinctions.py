from typing import Self

from django.db import models
from django.db.models import Q

from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.issues import Issue


class IssueDistinctionQuerySet(models.QuerySet["IssueDistinction"]):
    def between(self, one: Issue | models.OuterRef, other: Issue | models.OuterRef) -> Self:
        """Whichever of the two it was said on."""
        return self.filter(Q(issue=one, original=other) | Q(issue=other, original=one))


class IssueDistinction(models.Model):
    """A person's word that an issue does not repeat another. It outlasts all advice."""

    issue = models.ForeignKey(Issue, models.CASCADE, related_name="distinctions")
    original = models.ForeignKey(Issue, models.CASCADE, related_name="+")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+", help_text="Who said so, and why.")

    objects = IssueDistinctionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["issue", "original"], name="one_distinction_per_original")
        ]

    def __str__(self) -> str:
        return f"{self.issue} is not {self.original}"
