from django.db import models

from reviewhub.pulls.models.repositories import Repository


class Hint(models.Model):
    """Word that something, which we may not have yet, should be read again. Losing one loses nothing."""

    class Kind(models.TextChoices):
        PULL = "pull"
        CHECKS = "checks"
        ISSUE = "issue"

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="hints")
    kind = models.CharField(max_length=10, choices=Kind)
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "kind", "number"], name="one_hint_each")]

    def __str__(self) -> str:
        return f"{self.kind} of #{self.number}"
