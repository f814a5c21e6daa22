from collections.abc import Mapping
from typing import Self

from django.db import models
from django.db.models import Prefetch
from django.utils import timezone

from reviewers.models.people import Person
from reviewers.models.rosters import Member, Role, Roster
from reviewers.nominating import Support, Supporter
from reviewers.rule_of_thumb import Rule


class Thresholds(models.Model):
    """A roster's own rule of thumb. One with no row has the usual rule."""

    LARGEST = 9_999

    roster = models.OneToOneField(Roster, models.CASCADE, primary_key=True, related_name="+")
    merged = models.PositiveSmallIntegerField()
    reviewed = models.PositiveSmallIntegerField()
    reviewed_alone = models.PositiveSmallIntegerField()

    class Meta:
        verbose_name_plural = "thresholds"

    def __str__(self) -> str:
        return f"Thresholds of {self.roster}"

    @classmethod
    def rule_of(cls, roster: Roster) -> Rule:
        own = cls.objects.filter(roster=roster).first()
        return Rule(own.merged, own.reviewed, own.reviewed_alone) if own else Rule()


class NominationQuerySet(models.QuerySet["Nomination"]):
    def open(self) -> Self:
        return self.filter(state=Nomination.State.OPEN)

    def ended(self) -> Self:
        return self.exclude(state=Nomination.State.OPEN)

    def with_steps(self) -> Self:
        steps = Prefetch("steps", NominationStep.objects.select_related("actor"))
        return self.select_related("candidate").prefetch_related(steps)


class Nomination(models.Model):
    """The case for making someone a reviewer. Whether it is complete follows from the roster."""

    class State(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        WITHDRAWN = "withdrawn"

    HEADS = {
        "reviews": "Useful reviews",
        "judgment": "Engineering judgment",
        "communication": "Communication",
        "standards": "Knowledge of the standards",
    }
    LONGEST_TEXT = 2_000

    roster = models.ForeignKey(Roster, models.CASCADE, related_name="nominations")
    candidate = models.ForeignKey(Person, models.PROTECT, related_name="nominations")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    case = models.JSONField(help_text="What was written under each head.")
    evidence = models.JSONField(null=True, blank=True, help_text="As it stood when it was confirmed.")

    objects = NominationQuerySet.as_manager()

    class Meta:
        # The roster's lock keeps a person to one open nomination. A constraint would make merging two people,
        # or two rosters, throw a case away.
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Nomination of {self.candidate}"

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def last_step(self) -> "NominationStep":
        return list(self.steps.all())[-1]

    @property
    def stated_case(self) -> list[tuple[str, str]]:
        return [(head, self.case[name]) for name, head in self.HEADS.items()]

    def support(self, members: Mapping[int, Member]) -> Support:
        """`members` is the roster as it is now, by person id."""
        standing: dict[int, Supporter] = {}
        for step in self.steps.all():
            if step.kind in (step.Kind.NOMINATED, step.Kind.SUPPORTED):
                member = members.get(step.actor_id)
                standing[step.actor_id] = Supporter(
                    step.actor_id,
                    str(step.actor),
                    organisation=member.organisation if member else "",
                    is_committer=member is not None and member.role == Role.COMMITTER,
                )
            elif step.kind == step.Kind.TOOK_BACK:
                standing.pop(step.actor_id, None)
        return Support(list(standing.values()))


class NominationStep(models.Model):
    """A nomination's own history. It is kept out of the repository's log, which any admin can read."""

    class Kind(models.TextChoices):
        NOMINATED = "nominated", "made the nomination"
        SUPPORTED = "supported", "supported it"
        TOOK_BACK = "took_back", "took their support back"
        CONFIRMED = "confirmed", "confirmed it"
        WITHDREW = "withdrew", "withdrew it"

    nomination = models.ForeignKey(Nomination, models.CASCADE, related_name="steps")
    kind = models.CharField(max_length=10, choices=Kind)
    actor = models.ForeignKey(Person, models.PROTECT, related_name="+")
    organisation = models.CharField(max_length=200, blank=True, help_text="The actor's, at the time.")
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.actor} {self.get_kind_display()}"
