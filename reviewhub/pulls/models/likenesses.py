from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest


class StoredLikeness(models.Model):
    pull = models.OneToOneField(PullRequest, models.CASCADE, primary_key=True, related_name="likeness")
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Likeness of {self.pull}"
