from django.db import models

from reviewers.models import Person
from reviewers.picks import Standing
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class BaseBranch(models.Model):
    """A branch that pull requests aim at, as it was last read."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="base_branches")
    name = models.TextField()
    tip = models.CharField(max_length=64)
    code_owners = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "name"], name="one_branch_per_name")]

    def __str__(self) -> str:
        return self.name


class Commit(models.Model):
    """A change in the default branch's recent history."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="commits")
    sha = models.CharField(max_length=64)
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    reviewers = models.ManyToManyField(Person, related_name="+", blank=True)
    pull_number = models.PositiveIntegerField(null=True, blank=True)
    title = models.TextField(blank=True)
    paths = models.JSONField(default=list)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "sha"], name="one_commit_per_sha")]

    def __str__(self) -> str:
        return self.sha[:8]


class Suggestion(models.Model):
    """What the ranker said about one person. Rows are written best first."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="suggestions")
    person = models.ForeignKey(Person, models.CASCADE, related_name="suggestions", db_index=False)
    standing = models.CharField(max_length=20, choices=Standing)
    fit = models.FloatField(default=0, help_text="From 0 to 1: the evidence alone, with no account of load.")
    reasons = models.JSONField(default=list)
    obstacle = models.TextField(blank=True, help_text="Why they were passed over.")
    areas = models.JSONField(default=list, blank=True, help_text="Those of its areas that they cover, by id.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["pull", "person"], name="one_suggestion_per_person")]
        indexes = [models.Index(fields=["person", "standing", "pull"], name="suggestions_by_person")]

    def __str__(self) -> str:
        return str(self.person)


class TrackRecord(models.Model):
    """What the last replay of a repository's past found, and what the ranker learned from it."""

    class Method(models.TextChoices):
        RANKER = "ranker", "ReviewHub"
        BUSIEST = "busiest", "Busiest reviewer"
        CODE_OWNERS = "code_owners", "CODEOWNERS"

    repository = models.OneToOneField(Repository, models.CASCADE, primary_key=True, related_name="+")
    replayed_at = models.DateTimeField()
    reviews = models.PositiveIntegerField(help_text="How many were stored then.")
    weights = models.JSONField(default=dict, help_text="By signal.")
    scored_from = models.DateTimeField(null=True, blank=True)
    figures = models.JSONField(default=dict, help_text="By method. Empty if nothing could be scored.")
    examples = models.JSONField(default=list, help_text="The latest changes, with picks and reviewers.")

    def __str__(self) -> str:
        return f"Track record in {self.repository}"
