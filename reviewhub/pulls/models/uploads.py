from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest


class Upload(models.Model):
    """A tool's results for a head."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="uploads")

    def __str__(self) -> str:
        return str(self.pk)
