from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.revisions import Revision


class StoredLikeness(models.Model):
    """What finding duplicates compares, kept while the pull request can be one."""

    pull = models.OneToOneField(PullRequest, models.CASCADE, primary_key=True, related_name="likeness")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+", help_text="That it was made of.")
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Likeness of {self.pull}"
