"""Where in Slack a repository's news goes, and what is on its way there."""

from datetime import time
from typing import Self
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewers.models import Nomination, Sig
from reviewhub.pulls.models.activity import Event, Review
from reviewhub.pulls.models.repositories import Repository
from reviewhub.pulls.models.triage import Escalation


class SlackWebhookQuerySet(models.QuerySet["SlackWebhook"]):
    def unused(self) -> Self:
        return self.exclude(pk__in=SlackChannel.objects.values("webhook"))


class SlackWebhook(models.Model):
    """One row for each address, however many repositories use it, since Slack's limit is on the channel."""

    fingerprint = models.CharField(max_length=64, unique=True, help_text="A digest of the address.")
    encrypted_url = models.TextField()
    key_id = models.CharField(max_length=16, help_text="Tells which key encrypted it.")
    problem = models.TextField(blank=True, help_text="Why it takes no messages. Empty while it does.")
    free_at = models.DateTimeField(default=timezone.now, help_text="No request starts before this.")
    recent = models.JSONField(default=list, blank=True, help_text="The times of the last few requests.")

    objects = SlackWebhookQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Webhook {self.pk}"


class SlackChannel(models.Model):
    """What one repository sends through one webhook. Without such a row, nothing is sent."""

    class Feed(models.TextChoices):
        DIGEST = "digest", "The daily digest"
        READY = "ready", "Ready for a committer"
        EXPEDITES = "expedites", "Expedited pull requests"
        QUESTIONS = "questions", "Design questions with no other channel"
        NOMINATIONS = "nominations", "Nominations"

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="slack_channels")
    webhook = models.ForeignKey(SlackWebhook, models.PROTECT, related_name="channels")
    name = models.CharField(max_length=81, help_text="Only a label: the webhook decides where messages go.")
    feeds = models.JSONField(default=list, blank=True)
    sigs = models.ManyToManyField(Sig, blank=True, related_name="+", help_text="It gets their questions.")
    hand_offs_since = models.DateTimeField(null=True, blank=True, help_text="Empty while it takes none.")

    digest_time = models.TimeField(default=time(9))
    time_zone = models.CharField(max_length=64, default="UTC")
    next_digest_at = models.DateTimeField(null=True, blank=True, help_text="Empty while it takes none.")
    last_digest_day = models.DateField(null=True, blank=True, help_text="In its time zone.")

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["repository", "webhook"], name="one_channel_per_webhook")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class SlackMessageQuerySet(models.QuerySet["SlackMessage"]):
    def waiting(self) -> Self:
        return self.filter(state=SlackMessage.State.WAITING)

    def under_way(self) -> Self:
        return self.filter(state__in=[SlackMessage.State.WAITING, SlackMessage.State.SENDING])

    def not_confidential(self) -> Self:
        return self.filter(nomination=None)


class SlackMessage(models.Model):
    """Something to say in a channel. It holds no text: that is written when it is sent."""

    class Kind(models.TextChoices):
        DIGEST = "digest", "Daily digest"
        READY = "ready", "Ready for a committer"
        EXPEDITED = "expedited", "Expedited"
        QUESTION = "question", "Design question"
        NOMINATED = "nominated", "Nomination made"
        SECONDED = "seconded", "Nomination complete"
        CONFIRMED = "confirmed", "Nomination confirmed"
        TEST = "test", "Test"

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENDING = "sending", "Sending"
        SENT = "sent", "Sent"
        UNSURE = "unsure", "May have arrived"
        FAILED = "failed", "Failed"
        DROPPED = "dropped", "Dropped"

    channel = models.ForeignKey(SlackChannel, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=10, choices=Kind)
    event = models.ForeignKey(Event, models.CASCADE, null=True, blank=True, related_name="+")
    escalation = models.ForeignKey(Escalation, models.CASCADE, null=True, blank=True, related_name="+")
    nomination = models.ForeignKey(Nomination, models.CASCADE, null=True, blank=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.TextField(blank=True, help_text="What there is to say of its state.")
    failures = models.PositiveSmallIntegerField(default=0)
    queued_at = models.DateTimeField(default=timezone.now)

    objects = SlackMessageQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["channel"], condition=Q(state="waiting"), name="waiting_for_slack")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.state}"

    @property
    def can_be_retried(self) -> bool:
        return self.state in (self.State.FAILED, self.State.UNSURE)


class SpentApproval(models.Model):
    """An approval that is no longer news: it has been announced, or passed over for good."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Spent: {self.review}"
