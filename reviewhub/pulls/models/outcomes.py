from django.db import models

from reviewhub.pulls.models.findings import SOURCES, Dismissal
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class Fate(models.TextChoices):
    OPEN = "open", "Still open"
    FIXED = "fixed", "Fixed"
    DISMISSED = "dismissed", "Dismissed"
    MERGED = "merged", "Merged unfixed"
    ENDED = "ended", "Closed, or merged at a head that was not analysed"
    DROPPED = "dropped", "Gone, but not known to be fixed"
    HIDDEN = "hidden", "Its rule is switched off"


class FindingOutcome(models.Model):
    """What became of one finding of a pull request, over all its revisions. It outlives them."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="outcomes", db_index=False)
    fingerprint = models.CharField(max_length=64)
    source = models.CharField(max_length=10, choices=SOURCES)
    source_name = models.CharField(max_length=200, blank=True, help_text="Of the tool or the model.")
    rule = models.CharField(max_length=100)
    search = models.CharField(max_length=64, blank=True, help_text="What its rule looked for, and where.")
    title = models.TextField()
    fate = models.CharField(max_length=10, choices=Fate)
    dismissal = models.ForeignKey(Dismissal, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(help_text="When it met this fate.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pull", "fingerprint"], name="one_outcome_per_finding")
        ]
        indexes = [
            models.Index(fields=["repository", "rule", "source", "fate", "at"], name="outcomes_by_rule"),
            models.Index(fields=["repository", "fate", "at"], name="latest_outcomes"),
        ]

    def __str__(self) -> str:
        return f"{self.rule}: {self.fate}"
