"""What the turn rules conclude about a pull request's past. Every row can be rebuilt from the facts.

The rows are narrow and name their repository, so that a year of them is read from an index alone.
"""

from django.db import models

from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class Side(models.TextChoices):
    US = "us", "Waiting on us"
    AUTHOR = "author", "Waiting on authors"
    NEITHER = "neither", "Drafts and paused"
    UNKNOWN = "unknown", "Unknown"


class Stay(models.Model):
    """Days at whose end a pull request was open, and with one side."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="stays")
    side = models.CharField(max_length=10, choices=Side)
    since = models.DateField()
    until = models.DateField(null=True, blank=True, help_text="The day that it left. Empty while it lasts.")

    class Meta:
        indexes = [
            models.Index(fields=["repository", "since", "side"], name="arrivals"),
            models.Index(fields=["repository", "until", "side"], name="departures"),
        ]

    def __str__(self) -> str:
        return f"{self.get_side_display()} from {self.since}"


class Stopwatch(models.Model):
    """How long a pull request has waited for one thing. A bot's has none."""

    class Goal(models.TextChoices):
        RESPONSE = "response", "From being reviewable to the first response"
        MERGE = "merge", "From being ready for a committer to the merge"

    class Result(models.TextChoices):
        REACHED = "reached"
        WAITING = "waiting"
        DROPPED = "dropped", "Closed first"

    class Rounds(models.TextChoices):
        """Between the reviewer's approval and the merge."""

        NONE = "none", "No further round"
        MORE = "more", "A further round"
        UNKNOWN = "unknown", "Cannot be told"

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+", db_index=False)
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="stopwatches", db_index=False)
    goal = models.CharField(max_length=10, choices=Goal)
    result = models.CharField(max_length=10, choices=Result)
    started_on = models.DateField()
    stopped_on = models.DateField(null=True, blank=True)
    seconds = models.PositiveBigIntegerField(help_text="Without the time that is running now.")
    running_since = models.DateTimeField(null=True, blank=True)
    rounds = models.CharField(max_length=10, choices=Rounds, blank=True, help_text="Empty unless merged.")

    class Meta:
        verbose_name_plural = "stopwatches"
        constraints = [models.UniqueConstraint(fields=["pull", "goal"], name="one_stopwatch_per_goal")]
        indexes = [
            models.Index(
                fields=["repository", "goal", "started_on", "result", "seconds", "running_since"],
                name="starts",
            ),
            models.Index(fields=["repository", "goal", "stopped_on", "rounds"], name="stops"),
        ]

    def __str__(self) -> str:
        return f"{self.get_goal_display()}: {self.result}"
