from dataclasses import asdict
from functools import cached_property
from typing import Self

from django.db import models

from reviewers.models import Person
from reviewhub.analysis import report
from reviewhub.analysis.report import FindingSource, FindingStatus, Place, Severity
from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.revisions import Revision

SOURCES = [(source.value, source.value) for source in FindingSource]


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


class Finding(models.Model):
    TEXTS = ("title", "stored_places", "what", "why", "how")

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="findings")
    fingerprint = models.CharField(max_length=64)
    rule = models.CharField(max_length=100)
    severity = models.CharField(max_length=2, choices=[(level.value, level.label) for level in Severity])
    title = models.TextField()
    stored_places = models.JSONField(default=list)
    what = models.TextField()
    why = models.TextField()
    how = models.TextField()
    is_new = models.BooleanField(help_text="The revision before did not have it.")
    dismissal = models.ForeignKey(Dismissal, models.SET_NULL, null=True, blank=True, related_name="findings")

    source = models.CharField(max_length=10, choices=SOURCES, default=FindingSource.RULE.value)
    source_name = models.CharField(max_length=200, blank=True, help_text="Of the tool or the model.")
    vouched_by = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="+", help_text="Wrote or confirmed it."
    )
    is_outdated = models.BooleanField(default=False, help_text="Its lines have changed since it was made.")
    fixed_by = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="+", help_text="Said that it is fixed."
    )

    class Meta:
        ordering = ["severity", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["revision", "fingerprint"], name="one_finding_per_fingerprint")
        ]

    def __str__(self) -> str:
        return f"[{self.severity}] {self.title}"

    @classmethod
    def from_value(cls, finding: report.Finding, *, revision: Revision, is_new: bool) -> Self:
        return cls(
            revision=revision,
            fingerprint=finding.fingerprint,
            rule=finding.rule,
            severity=finding.severity,
            title=finding.title,
            stored_places=[asdict(place) for place in finding.places],
            what=finding.what,
            why=finding.why,
            how=finding.how,
            is_new=is_new,
            source=finding.source,
            source_name=finding.source_name,
            is_outdated=finding.is_outdated,
        )

    def as_value(self) -> report.Finding:
        return report.Finding(
            fingerprint=self.fingerprint,
            rule=self.rule,
            severity=Severity(self.severity),
            title=self.title,
            places=self.places,
            what=self.what,
            why=self.why,
            how=self.how,
            status=self.status,
            source=FindingSource(self.source),
            source_name=self.source_name,
            vouched_by=str(self.vouched_by or ""),
            is_outdated=self.is_outdated,
        )

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple(
            Place(**place | {"excerpt": tuple(map(tuple, place["excerpt"]))}) for place in self.stored_places
        )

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
