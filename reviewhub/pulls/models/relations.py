"""What lies between two pull requests."""

from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest

State = PullRequest.State


class RelationQuerySet(models.QuerySet["Relation"]):
    def of(self, pull: PullRequest) -> Self:
        return self.filter(Q(first=pull) | Q(second=pull))

    def with_pulls(self) -> Self:
        """Only enough of them to name them, as one pull request may have hundreds of relations."""
        names = (f"{side}__{name}" for side in ("first", "second") for name in ("number", "title", "state"))
        return self.select_related("first", "second").only("kind", "evidence", "paths", *names)

    def standing(self) -> Self:
        """Those that still matter, and that nobody has denied."""
        first, second = Q(first__state=State.OPEN), Q(second__state=State.OPEN)
        one_is_merged = (first & Q(second__state=State.MERGED)) | (second & Q(first__state=State.MERGED))
        # A conflict with what has merged is a conflict with the base, which is a chore.
        matters = (first & second) | (one_is_merged & ~Q(kind=Relation.Kind.CONFLICT))
        denied = Distinction.objects.filter(first=OuterRef("first"), second=OuterRef("second"))
        return self.filter(matters).exclude(Exists(denied), kind=Relation.Kind.DUPLICATE)


class Relation(models.Model):
    """A conclusion. In `breaks`, `first` removes what `second` imports; otherwise it is the lower number."""

    class Kind(models.TextChoices):
        DUPLICATE = "duplicate"
        CONFLICT = "conflict"
        BREAKS = "breaks"

    first = models.ForeignKey(PullRequest, models.CASCADE, related_name="+")
    second = models.ForeignKey(PullRequest, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    evidence = models.JSONField(help_text="Sentences that read alike from either side, the strongest first.")
    paths = models.JSONField(default=list, blank=True, help_text="The files where the two meet.")

    objects = RelationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second", "kind"], name="one_relation_per_pair"),
            models.CheckConstraint(condition=~Q(first=F("second")), name="relation_of_two"),
        ]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}: {self.kind}"

    @property
    def reason(self) -> str:
        return " ".join(self.evidence)


class Distinction(models.Model):
    """A person's word that two pull requests are not duplicates. `first` has the lower number."""

    first = models.ForeignKey(PullRequest, models.CASCADE, related_name="+")
    second = models.ForeignKey(PullRequest, models.CASCADE, related_name="+")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+", help_text="Who said so, and why.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_distinction_per_pair")]

    def __str__(self) -> str:
        return f"{self.first} is not {self.second}"


class IndexEntry(models.Model):
    """One key of one pull request. Only those that share a key are ever compared."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="+", db_index=False)
    family = models.CharField(max_length=10)
    key = models.BigIntegerField(help_text="A hash, of the repository and the family too.")

    class Meta:
        verbose_name_plural = "index entries"
        constraints = [models.UniqueConstraint(fields=["pull", "family", "key"], name="one_entry_per_key")]
        indexes = [models.Index(fields=["key", "pull"], name="holders_of_a_key")]

    def __str__(self) -> str:
        return f"{self.family} {self.key:x}"
