from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.revisions import Revision


class StoredFootprint(models.Model):
    """What an open pull request would do to its base branch."""

    pull = models.OneToOneField(PullRequest, models.CASCADE, primary_key=True, related_name="footprint")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+", help_text="That it was made of.")
    tip = models.CharField(max_length=64, help_text="The base branch's moves are followed up to here.")
    awaited_commits = models.JSONField(
        null=True, blank=True, help_text="It breaks with these, whose pull requests are not known yet."
    )
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Footprint of {self.pull}"
