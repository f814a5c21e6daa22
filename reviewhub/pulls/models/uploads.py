from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls.models.repositories import Repository
from reviewhub.pulls.models.routing import BaseBranch


class UploadQuerySet(models.QuerySet["Upload"]):
    def expired(self) -> Self:
        return self.filter(at__lt=timezone.now() - Upload.LIFETIME)


class Upload(models.Model):
    """A tool's results, waiting for the analysis of their head. We may not have the pull request yet."""

    LIFETIME = timedelta(hours=24)

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="uploads")
    number = models.PositiveIntegerField()
    head = models.CharField(max_length=64)
    name = models.CharField(max_length=200, help_text="The tool, with its category.")
    run = models.TextField(help_text="A `ToolRun` as JSON.")
    size = models.PositiveIntegerField(help_text="Of `run`.")
    by = models.ForeignKey(Person, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    objects = UploadQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["repository", "number", "head", "name"], name="one_upload_per_head_and_tool"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} for {self.head[:8]}"


class FileList(models.Model):
    """The files of a base branch. They show where a tool's machine had the repository checked out."""

    branch = models.OneToOneField(BaseBranch, models.CASCADE, related_name="+")
    paths = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"The files of {self.branch}"
