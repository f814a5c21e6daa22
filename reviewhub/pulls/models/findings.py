from collections.abc import Collection
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Self

from django.db import models

from reviewers.models import Person
from reviewhub.analysis import report
from reviewhub.analysis.report import FindingSource, FindingStatus, Place, Severity, Trail
from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.revisions import Revision

SOURCES = [(source.value, source.value) for source in FindingSource]
# The columns that a `report.Finding` has too, under the same name and type.
_AS_THEY_ARE = (
    *("fingerprint", "own_fingerprint", "rule", "search", "title", "what", "why", "how"),
    *("source_name", "is_outdated"),
)


class Dismissal(models.Model):
    """A decision that a finding needs no change. It holds for later revisions too."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="dismissals")
    fingerprint = models.CharField(max_length=64)
    place_keys = models.JSONField(default=list, help_text="The places that were shown.")
    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pull", "fingerprint"], name="one_dismissal_per_finding")
        ]

    def __str__(self) -> str:
        return self.fingerprint

    def covers(self, finding: "Finding") -> bool:
        return {place.key for place in finding.places} <= set(self.place_keys)


class FindingAnswer(models.Model):
    """The author's case that a finding needs no change. Accepting it dismisses the finding."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting for a reviewer"
        ACCEPTED = "accepted", "Accepted"
        REOPENED = "reopened", "Reopened"

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="finding_answers")
    fingerprint = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    answer = models.OneToOneField(Event, models.CASCADE, related_name="+")
    ruling = models.OneToOneField(Event, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pull", "fingerprint"], name="one_answer_per_finding")]

    def __str__(self) -> str:
        return self.fingerprint


class StoredFinding(models.Model):
    TEXTS = ("title", "stored_places", "what", "why", "how")

    fingerprint = models.CharField(max_length=64)
    own_fingerprint = models.CharField(max_length=64, blank=True, help_text="If it inherited the other.")
    rule = models.CharField(max_length=100)
    search = models.CharField(max_length=64, blank=True, help_text="What its rule looked for, and where.")
    severity = models.CharField(max_length=2, choices=[(level.value, level.label) for level in Severity])
    title = models.TextField()
    stored_places = models.JSONField(default=list)
    what = models.TextField()
    why = models.TextField()
    how = models.TextField()
    source = models.CharField(max_length=10, choices=SOURCES, default=FindingSource.RULE.value)
    source_name = models.CharField(max_length=200, blank=True, help_text="Of the tool or the model.")
    is_outdated = models.BooleanField(default=False, help_text="Its lines have changed since it was made.")

    class Meta:
        abstract = True
        ordering = ["severity", "pk"]

    def __str__(self) -> str:
        return f"[{self.severity}] {self.title}"

    @classmethod
    def from_value(cls, finding: report.Finding, **columns: Any) -> Self:
        return cls(
            **{name: getattr(finding, name) for name in (*_AS_THEY_ARE, "severity", "source")},
            stored_places=[asdict(place) for place in finding.places],
            **columns,
        )

    def as_value(self) -> report.Finding:
        return report.Finding(
            **{name: getattr(self, name) for name in _AS_THEY_ARE},
            severity=Severity(self.severity),
            source=FindingSource(self.source),
            places=self.places,
            status=FindingStatus.OPEN,
        )

    def as_followed(self) -> report.Finding:
        """Dismissals belong to the pull request, so following takes no notice of them."""
        return self.as_value()

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple(_place(**place) for place in self.stored_places)


def _place(excerpt: list[Any], trail: int = Trail.SAME, **fields: Any) -> Place:
    return Place(**fields, excerpt=tuple(map(tuple, excerpt)), trail=Trail(trail))


class FormerFinding(StoredFinding):
    """An earlier finding that a revision lacks."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="former_findings")
    is_resolved = models.BooleanField(help_text="If not, it was not looked for again.")


class Finding(StoredFinding):
    PEOPLE = ("vouched_by", "fixed_by")

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="findings")
    is_new = models.BooleanField(help_text="The revision before did not have it.")
    places_fixed = models.PositiveIntegerField(default=0, help_text="Since the revision before.")
    dismissal = models.ForeignKey(Dismissal, models.SET_NULL, null=True, blank=True, related_name="findings")
    vouched_by = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="+", help_text="Wrote or confirmed it."
    )
    fixed_by = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="+", help_text="Said that it is fixed."
    )

    class Meta(StoredFinding.Meta):
        constraints = [
            models.UniqueConstraint(fields=["revision", "fingerprint"], name="one_finding_per_fingerprint")
        ]

    @classmethod
    def from_value(cls, finding: report.Finding, **columns: Any) -> Self:
        return super().from_value(finding, places_fixed=finding.places_fixed, **columns)

    def as_value(self) -> report.Finding:
        return replace(
            super().as_value(),
            status=self.status,
            places_fixed=self.places_fixed,
            vouched_by=str(self.vouched_by or ""),
            fixed_by=str(self.fixed_by or ""),
        )

    def as_followed(self) -> report.Finding:
        return replace(self.as_value(), status=FindingStatus.NEW if self.is_new else FindingStatus.OPEN)

    @property
    def status(self) -> FindingStatus:
        if self.dismissal_id:
            return FindingStatus.DISMISSED
        return FindingStatus.NEW if self.is_new else FindingStatus.OPEN

    @property
    def is_advisory(self) -> bool:
        return self.source == FindingSource.MODEL and not self.vouched_by_id

    @property
    def counts(self) -> bool:
        return not (self.dismissal_id or self.fixed_by_id or self.is_advisory)

    def is_hidden_by(self, switched_off: Collection[str]) -> bool:
        """Our own rules are simply not run. A tool or a model cannot be told, so its findings are hidden."""
        return self.rule in switched_off and self.source != FindingSource.RULE and not self.vouched_by_id


class OutsideRun(models.Model):
    """A tool or a model has looked at a revision, or has tried to."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="outside_runs")
    source = models.CharField(max_length=10, choices=SOURCES)
    name = models.CharField(max_length=200, help_text="The `source_name` of its findings.")
    note = models.TextField(help_text="For the validation notes.")
    is_complete = models.BooleanField(help_text="If not, its silence about a finding means nothing.")
    at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["revision", "source", "name"], name="one_run_per_source")
        ]

    def __str__(self) -> str:
        return self.name
