"""What a person keeps for themselves. Nobody else sees it, and it makes no event."""

from typing import Self

from django.db import models
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls.models.pull_requests import PullRequest


class SnoozeQuerySet(models.QuerySet["Snooze"]):
    def in_force(self) -> Self:
        return self.filter(until__gt=timezone.now())


class Snooze(models.Model):
    """Hides a pull request from one inbox until a date, an edit or a mention."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="snoozes")
    person = models.ForeignKey(Person, models.CASCADE, related_name="snoozes")
    head = models.CharField(max_length=64)
    at = models.DateTimeField()
    until = models.DateTimeField()

    objects = SnoozeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pull", "person"], name="one_snooze_per_person")]

    def __str__(self) -> str:
        return f"{self.person} snoozed {self.pull}"


class ViewedFile(models.Model):
    """It counts for as long as the pull request makes the same edits to that file."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="viewed_files")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pull", "person", "fingerprint"], name="one_view_per_file")
        ]

    def __str__(self) -> str:
        return f"{self.person} viewed a file of {self.pull}"
