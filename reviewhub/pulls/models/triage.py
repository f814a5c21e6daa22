"""What people ask of each other about a pull request or an issue."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewers.models import Person, Sig
from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.topics import OnTopic, has_one_topic


class ExpediteQuerySet(models.QuerySet["Expedite"]):
    def in_force(self) -> Self:
        return self.filter(until__gt=timezone.now())


class Expedite(models.Model):
    """A call for early attention. It changes the order of lists, and nothing else."""

    pull = models.OneToOneField(PullRequest, models.CASCADE, related_name="expedite")
    event = models.OneToOneField(Event, models.CASCADE, related_name="+", help_text="Who asked, and why.")
    until = models.DateTimeField()

    objects = ExpediteQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.pull} is expedited"

    @property
    def is_in_force(self) -> bool:
        return self.until > timezone.now()


class EscalationQuerySet(models.QuerySet["Escalation"]):
    def open(self) -> Self:
        return self.filter(outcome=None)


class Escalation(OnTopic):
    """A design question for a committer or a SIG. A pull request is on hold until it ends."""

    question = models.OneToOneField(Event, models.CASCADE, related_name="+")
    committer = models.ForeignKey(Person, models.PROTECT, null=True, blank=True, related_name="+")
    sig = models.ForeignKey(Sig, models.SET_NULL, null=True, blank=True, related_name="+")
    outcome = models.OneToOneField(
        Event, models.CASCADE, null=True, blank=True, related_name="+", help_text="Its answer or withdrawal."
    )

    objects = EscalationQuerySet.as_manager()

    class Meta:
        default_related_name = "escalations"
        ordering = ["pk"]
        constraints = [
            has_one_topic("escalation"),
            models.CheckConstraint(condition=Q(committer=None) | Q(sig=None), name="one_addressee_at_most"),
        ]

    def __str__(self) -> str:
        return f"A question on {self.topic}"

    @property
    def deciders(self) -> set[int]:
        if self.sig:
            return {member.person_id for member in self.sig.members.all()}
        return {self.committer_id} if self.committer_id else set()
