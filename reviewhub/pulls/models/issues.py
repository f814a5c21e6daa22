from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls.models.pull_requests import Label
from reviewhub.pulls.models.repositories import Repository


class IssueQuerySet(models.QuerySet["Issue"]):
    def present(self) -> Self:
        return self.exclude(state=Issue.State.GONE)

    def open(self) -> Self:
        return self.filter(state=Issue.State.OPEN)

    def locked(self, pk: int) -> "Issue":
        """The row, held until the transaction ends. Every change to an issue starts here."""
        return (
            self.select_for_update(of=["self"], no_key=True).select_related("repository__roster").get(pk=pk)
        )


class Issue(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        GONE = "gone", "Deleted or moved"  # Its text goes. The row stays, for its events.

    class ClosingReason(models.TextChoices):
        COMPLETED = "completed"
        NOT_PLANNED = "not_planned", "Not planned"
        DUPLICATE = "duplicate"

    # Facts
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="issues")
    number = models.PositiveIntegerField()
    github_id = models.BigIntegerField(null=True, blank=True, help_text="Names the original of a duplicate.")
    title = models.TextField()
    body = models.TextField(blank=True)
    author = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="issues", help_text="Empty if deleted."
    )
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    labels = models.ManyToManyField(Label, related_name="issues", blank=True)
    assignees = models.ManyToManyField(Person, related_name="assigned_issues", blank=True)
    comment_count = models.PositiveIntegerField(null=True, blank=True, help_text="Empty if unknown.")
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    closing_reason = models.CharField(
        max_length=20, choices=ClosingReason, blank=True, help_text="Empty if it is open, or gives none."
    )
    last_seen_at = models.DateTimeField(default=timezone.now, help_text="When its source last gave it.")

    # Conclusions
    advised_at = models.DateTimeField(null=True, blank=True, help_text="Empty until it has had advice.")
    needs_indexing = models.BooleanField(default=True, help_text="Its text has changed since.")
    needs_advice = models.BooleanField(default=True, help_text="Counts only while it is open.")
    advice_basis = models.CharField(max_length=64, blank=True, help_text="A digest of what else it rests on.")

    objects = IssueQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "number"], name="one_issue_per_number")]
        # It holds all that the queue counts and sorts by, so that no long description is read for that.
        indexes = [
            models.Index(
                fields=[
                    *("repository", "state", "created_at", "number"),
                    *("updated_at", "closed_at", "advised_at", "comment_count", "id"),
                ],
                name="issue_queue",
            )
        ]

    def __str__(self) -> str:
        return f"#{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("issue", args=[self.repository.full_name, self.number])

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def github_url(self) -> str | None:
        if not self.repository.is_on_github:
            return None
        return f"{settings.GITHUB_URL}/{self.repository.full_name}/issues/{self.number}"
