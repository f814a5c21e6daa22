from django.db import models

from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest


class Delivery(models.Model):
    """An event on its way to GitHub. What to send is read from the event."""

    class State(models.TextChoices):
        SENDING = "sending", "Sending to GitHub"
        SENT = "sent", "Sent to GitHub"
        REFUSED = "refused", "Refused"
        KEPT = "kept", "Recorded here only"

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="deliveries")
    event = models.OneToOneField(Event, models.CASCADE, related_name="delivery")
    state = models.CharField(max_length=10, choices=State, default=State.SENDING)
    reason = models.TextField(blank=True, help_text="Why it is not sent.")
    echo_ids = models.JSONField(default=list, blank=True, help_text="What it became in GitHub's timeline.")

    class Meta:
        verbose_name_plural = "deliveries"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.event}: {self.state}"
