from django.db import models

from reviewhub.pulls.models.repositories import Repository


class IssueSync(models.Model):
    """Where reading a repository's issues has got to. It is saved after every page, so a pass can resume."""

    repository = models.OneToOneField(Repository, models.CASCADE, primary_key=True, related_name="issue_sync")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="When all that is open was known.")
    open_total = models.PositiveIntegerField(null=True, blank=True, help_text="As GitHub counts them.")
    problem = models.TextField(blank=True, help_text="Why the latest pass stopped short.")
    page_size = models.PositiveSmallIntegerField(default=100)
    has_token = models.BooleanField(default=False, help_text="A cursor is of no use once this changes.")

    # Changes
    changes_cursor = models.TextField(blank=True)
    watermark = models.DateTimeField(null=True, blank=True, help_text="All changes before it are stored.")
    next_watermark = models.DateTimeField(null=True, blank=True)
    caught_up_at = models.DateTimeField(null=True, blank=True, help_text="By our clock, unlike a watermark.")

    # Sweeps
    sweep_started_at = models.DateTimeField(null=True, blank=True, help_text="Emptied to ask for another.")
    steps = models.JSONField(default=list, blank=True, help_text="What remains of this one.")
    cursor = models.TextField(blank=True)
    read_in_step = models.PositiveIntegerField(default=0)
    swept_at = models.DateTimeField(null=True, blank=True, help_text="When all open ones were last listed.")
    first_read_at = models.DateTimeField(null=True, blank=True, help_text="With the latest closed ones.")

    def __str__(self) -> str:
        return f"Sync of the issues of {self.repository}"
