from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest


class ReviewThread(models.Model):
    """A conversation on some lines."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="threads")

    def __str__(self) -> str:
        return str(self.pk)


class InlineComment(models.Model):
    """A finding that was sent with a review."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="inline_comments")

    def __str__(self) -> str:
        return str(self.pk)
