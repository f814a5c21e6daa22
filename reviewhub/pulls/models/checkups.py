from django.db import models

from reviewhub.pulls.models.repositories import Repository


class Checkup(models.Model):
    """What GitHub last said of our permissions and quota, since no page may ask it."""

    repository = models.OneToOneField(Repository, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField()
    error = models.TextField(blank=True, help_text="Why nothing could be found out.")
    unreadable = models.JSONField(default=list, blank=True, help_text="Permissions, as GitHub names them.")
    unwritable = models.JSONField(default=list, blank=True, help_text="Of those that writing would need.")
    quotas = models.JSONField(default=list, blank=True, help_text="Empty if the server sets no limit.")

    def __str__(self) -> str:
        return f"Checkup of {self.repository}"
