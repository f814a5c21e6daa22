from django.db import models

from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.topics import OnTopic, has_one_topic


class Delivery(OnTopic):
    """An event on its way to GitHub. What to send is read from the event."""

    class State(models.TextChoices):
        SENDING = "sending", "Sending to GitHub"
        SENT = "sent", "Sent to GitHub"
        REFUSED = "refused", "Refused"
        KEPT = "kept", "Recorded here only"

    event = models.OneToOneField(Event, models.CASCADE, related_name="delivery")
    state = models.CharField(max_length=10, choices=State, default=State.SENDING)
    reason = models.TextField(blank=True, help_text="Why it is not sent.")
    sent_at = models.DateTimeField(null=True, blank=True, help_text="By GitHub's clock.")
    is_plain = models.BooleanField(default=False, help_text="GitHub refused its usual form.")

    class Meta:
        verbose_name_plural = "deliveries"
        default_related_name = "deliveries"
        ordering = ["pk"]
        constraints = [has_one_topic("delivery")]

    def __str__(self) -> str:
        return f"{self.event}: {self.state}"


class Write(OnTopic):
    """One request that changes something on GitHub. It is noted before it is sent."""

    delivery = models.ForeignKey(
        Delivery, models.CASCADE, null=True, blank=True, related_name="writes", help_text="Empty for upkeep."
    )
    step = models.CharField(max_length=50)
    is_last = models.BooleanField(default=False, help_text="It completes its delivery.")
    is_made = models.BooleanField(default=False, help_text="Until then, it may or may not have arrived.")
    tries = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField()
    baseline = models.BigIntegerField(default=0, help_text="A count that it raises, if it has no echo.")

    # How it will show in GitHub's timeline
    account_id = models.BigIntegerField(null=True, blank=True)
    echo_key = models.CharField(max_length=32, blank=True, help_text="Empty if it will not.")
    echo_after = models.DateTimeField()
    echo_before = models.DateTimeField()
    echo_id = models.CharField(max_length=100, blank=True)

    class Meta:
        default_related_name = "writes"
        ordering = ["pk"]
        constraints = [
            has_one_topic("write"),
            models.UniqueConstraint(fields=["delivery", "step"], name="one_write_per_step"),
        ]

    def __str__(self) -> str:
        return self.step


class Upkeep(models.Model):
    """What we keep on a pull request on GitHub without being asked each time."""

    pull = models.OneToOneField(PullRequest, models.CASCADE, primary_key=True, related_name="upkeep")
    label = models.CharField(max_length=50, blank=True, help_text="The one that we put there.")
    label_digest = models.CharField(max_length=32, blank=True, help_text="Of what was last settled.")
    label_problem = models.TextField(blank=True)
    report_place = models.CharField(max_length=80, blank=True, help_text="The comment, or a head's check.")
    report_id = models.BigIntegerField(null=True, blank=True)
    report_digest = models.CharField(max_length=32, blank=True, help_text="Of what was last settled.")
    report_problem = models.TextField(blank=True)
    commenter_ids = models.JSONField(default=list, blank=True, help_text="Our accounts, past and present.")

    def __str__(self) -> str:
        return f"Upkeep of {self.pull}"

    @property
    def problems(self) -> list[str]:
        return [problem for problem in (self.label_problem, self.report_problem) if problem]


class WritePace(models.Model):
    """What all workers must know to stay inside GitHub's limits on writing."""

    EVERYONE = 0

    holder = models.BigIntegerField(primary_key=True, help_text="Everyone, or a person with their own token.")
    recent = models.JSONField(default=list, blank=True, help_text="The times of the last hour's writes.")
    paused_until = models.DateTimeField(null=True, blank=True)
    setbacks = models.PositiveSmallIntegerField(default=0, help_text="Since the last write that arrived.")

    def __str__(self) -> str:
        return f"The pace of {self.holder or 'everyone'}"
