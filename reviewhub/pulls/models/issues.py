from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class Issue(models.Model):
    """An issue of the repository."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="issues")

    def __str__(self) -> str:
        return str(self.pk)


class IssueLink(models.Model):
    """A pull request links or mentions an issue."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="issue_links")

    def __str__(self) -> str:
        return str(self.pk)


class RoadmapCorrection(models.Model):
    """A reviewer's word on what a pull request does for one item."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="roadmap_corrections")

    def __str__(self) -> str:
        return str(self.pk)
