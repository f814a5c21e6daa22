from django.db import models
from django.utils import timezone

from reviewhub.pulls.models.repositories import Repository
from reviewhub.pulls.models.revisions import Revision


class ModelSetup(models.Model):
    """The model that may read a repository's changes. Without this row, nothing is sent to any."""

    repository = models.OneToOneField(
        Repository, models.CASCADE, primary_key=True, related_name="model_setup"
    )
    url = models.CharField(max_length=500)
    name = models.CharField(max_length=200)
    encrypted_key = models.TextField(blank=True)
    key_id = models.CharField(max_length=16, blank=True, help_text="Tells which key encrypted it.")
    context_tokens = models.PositiveIntegerField()
    timeout_seconds = models.PositiveIntegerField()
    daily_tokens = models.PositiveBigIntegerField()
    stages = models.JSONField(default=list, blank=True, help_text="In these, it reviews without being asked.")

    checked_at = models.DateTimeField(null=True, blank=True, help_text="Empty while a test is under way.")
    problem = models.TextField(blank=True, help_text="What the last test or review ran into.")
    paused_until = models.DateTimeField(null=True, blank=True, help_text="Only unasked reviews wait.")

    def __str__(self) -> str:
        return self.name

    @property
    def tokens_today(self) -> int:
        today = self.repository.model_usage.filter(day=timezone.now().date()).first()
        return today.tokens if today else 0


class ModelReview(models.Model):
    """How a model's reading of one revision stands. What it found is among the revision's findings."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        CUT_SHORT = "cut_short"

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="model_review")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    note = models.TextField(blank=True)
    tokens = models.PositiveBigIntegerField(default=0, help_text="Of all its runs.")
    failures = models.PositiveSmallIntegerField(default=0)
    retry_at = models.DateTimeField(null=True, blank=True, help_text="In a chosen stage. Empty for never.")

    def __str__(self) -> str:
        return f"The model on {self.revision}: {self.state}"


class ModelUsage(models.Model):
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="model_usage")
    day = models.DateField(help_text="In UTC.")
    tokens = models.BigIntegerField(default=0, help_text="With those set aside for requests under way.")
    requests = models.PositiveIntegerField(default=0)
    cache_hits = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-day"]
        constraints = [models.UniqueConstraint(fields=["repository", "day"], name="one_usage_per_day")]

    def __str__(self) -> str:
        return f"{self.day}: {self.tokens}"


class ModelReply(models.Model):
    """A cache: losing a row costs only tokens."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="model_replies")
    key = models.CharField(max_length=64, help_text="A digest of the endpoint and the request.")
    text = models.TextField()
    used_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "model replies"
        constraints = [models.UniqueConstraint(fields=["repository", "key"], name="one_reply_per_request")]

    def __str__(self) -> str:
        return self.key
