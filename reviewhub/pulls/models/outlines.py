from django.db import models

from reviewhub.pulls.models.revisions import Revision


class StoredOutline(models.Model):
    """Apart from its revision, because only the review package reads it."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="outline")
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Outline of {self.revision}"
