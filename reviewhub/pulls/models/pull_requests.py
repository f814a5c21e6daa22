from datetime import timedelta
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from reviewers.models import Person
from reviewhub.analysis.report import Severity
from reviewhub.pulls.models.repositories import Repository

if TYPE_CHECKING:
    from reviewhub.pulls.models.triage import Expedite
    from reviewhub.pulls.models.uploads import Upload


class Stage(models.TextChoices):
    NEEDS_REVIEWER = "needs_reviewer", "Needs a reviewer"
    IN_REVIEW = "in_review", "In review"
    RE_REVIEW = "re_review", "Re-review"
    WAITING_ON_AUTHOR = "waiting_on_author", "Waiting on author"
    READY_FOR_COMMITTER = "ready_for_committer", "Ready for a committer"
    APPROVED = "approved", "Approved"
    ON_HOLD = "on_hold", "On hold"
    DRAFT = "draft", "Draft"
    UNKNOWN = "unknown", "Unknown"
    MERGED = "merged", "Merged"
    CLOSED = "closed", "Closed"


class Analysis(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"


class Ci(models.TextChoices):
    """What the required checks say of a head."""

    PASSED = "passed", "CI passed"
    FAILED = "failed", "CI failed"
    FAILED_ON_BASE = "failed_on_base", "CI red on the base too"
    NEEDS_PERMISSION = "needs_permission", "Needs CI permission"
    RUNNING = "running", "CI running"
    NOT_RUN = "not_run", "CI not run"


class Urgency(models.IntegerChoices):
    """How long the present turn has lasted."""

    ON_TIME = 0, "On time"
    DUE = 1, "Update due"
    OVERDUE = 2, "Overdue"
    STALE = 3, "Going stale"
    CLOSING = 4, "Long stale"


class Staleness(models.IntegerChoices):
    """How near a stale bot is to closing it, whoever has the turn."""

    SAFE = 0, "Safe"
    IDLE = 1, "Idle for nearly as long as the bot allows"
    MARKED = 2, "Marked as stale"


class Label(models.Model):
    LONGEST_NAME = 50  # That GitHub lets us create.

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="labels")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["repository", "name"], name="one_label_per_name")]

    def __str__(self) -> str:
        return self.name


_AT_A_GLANCE = (
    *("number", "author", "has_conflict", "ci", "waiting_since", "owed_since", "urgency", "analysis"),
    *("routed_epoch", "p0", "p1", "p2", "p3", "added", "removed", "created_at", "updated_at"),
)


class PullRequestQuerySet(models.QuerySet["PullRequest"]):
    def open(self) -> Self:
        return self.filter(state=PullRequest.State.OPEN)

    def locked(self, pk: int) -> "PullRequest":
        """The row, held until the transaction ends. Every change to a pull request starts here."""
        return (
            self.select_for_update(of=["self"], no_key=True).select_related("repository__roster").get(pk=pk)
        )


class PullRequest(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        MERGED = "merged"

    class Gate(models.TextChoices):
        """What GitHub's own rule on reviews says."""

        OPEN = "approved"
        BLOCKED = "changes_requested"
        WAITING = "review_required"

    CONFLICT_FIELDS = ("has_conflict", "conflict_seen_at", "past_conflicts")

    # Facts
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="pulls")
    number = models.PositiveIntegerField()
    title = models.TextField()
    body = models.TextField(blank=True)
    author = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="pulls", help_text="Empty if deleted."
    )
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    is_draft = models.BooleanField(default=False)
    labels = models.ManyToManyField(Label, related_name="pulls", blank=True)
    base_branch = models.TextField()
    head_branch = models.TextField(blank=True)
    head = models.CharField(max_length=64)
    merge_commit = models.CharField(max_length=64, blank=True)
    has_conflict = models.BooleanField(null=True, blank=True, help_text="The last known answer.")
    conflict_seen_at = models.DateTimeField(null=True, blank=True)
    past_conflicts = models.JSONField(default=list, blank=True, help_text="Each one's start and end.")
    github_gate = models.CharField(max_length=20, choices=Gate, blank=True)
    merges_itself = models.BooleanField(default=False, help_text="Auto-merge is on.")
    open_threads = models.PositiveIntegerField(default=0)
    has_all_reviews = models.BooleanField(default=False, help_text="They were once fetched completely.")
    masked_in_description = models.JSONField(default=list, blank=True, help_text="The kinds of credential.")
    secret_digests = models.JSONField(default=dict, blank=True, help_text="With each secret's length.")
    past_echoes = models.JSONField(default=list, blank=True, help_text="GitHub's ids of our pruned writes.")
    sync_problem = models.TextField(blank=True)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    first_seen_at = models.DateTimeField(auto_now_add=True)
    last_seen_at = models.DateTimeField(auto_now_add=True)

    # Conclusions, kept here so that a page is a few queries. All can be rebuilt from the facts.
    revision = models.OneToOneField(
        "pulls.Revision", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    paths = models.JSONField(null=True, blank=True, help_text="Empty until the diff has been read.")
    added = models.PositiveIntegerField(null=True, blank=True)
    removed = models.PositiveIntegerField(null=True, blank=True)
    analysis = models.CharField(max_length=10, choices=Analysis, default=Analysis.PENDING)
    p0 = models.PositiveIntegerField(null=True, blank=True)
    p1 = models.PositiveIntegerField(null=True, blank=True)
    p2 = models.PositiveIntegerField(null=True, blank=True)
    p3 = models.PositiveIntegerField(null=True, blank=True)
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.UNKNOWN)
    waiting_since = models.DateTimeField(null=True, blank=True)
    wait_is_estimate = models.BooleanField(default=False)
    urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.ON_TIME)
    owed_since = models.DateTimeField(null=True, blank=True, help_text="Of the project's longest turn.")
    owed_urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.ON_TIME)
    staleness = models.PositiveSmallIntegerField(choices=Staleness, default=Staleness.SAFE)
    ci = models.CharField(
        max_length=20, choices=Ci, blank=True, help_text="Empty if unknown, or there is none."
    )
    remarks = models.JSONField(default=list, blank=True, help_text="What the stage alone does not tell.")
    code_owners = models.JSONField(default=list, blank=True, help_text="The CODEOWNERS lines that apply.")
    uncovered_owners = models.JSONField(default=list, blank=True, help_text="Those with no owner's approval.")
    first_response_at = models.DateTimeField(null=True, blank=True)
    with_project_since = models.DateTimeField(null=True, blank=True, help_text="Empty while it is not.")
    with_project_before = models.DurationField(default=timedelta)
    last_trial_merge = models.CharField(
        max_length=128, blank=True, help_text="The base's tip, then the head."
    )
    outcome_fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the turn rules' last.")
    staged_epoch = models.PositiveIntegerField(default=0)
    awaits_recount = models.BooleanField(default=False, help_text="One who took part has joined the roster.")
    routed_epoch = models.PositiveIntegerField(default=0)
    concluded_at = models.DateTimeField(null=True, blank=True, help_text="When its row last changed.")

    objects = PullRequestQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "number"], name="one_pull_per_number")]
        indexes = [
            # The rows are wide. Lists are counted and ordered from this alone.
            models.Index(fields=["repository", "state", "stage", *_AT_A_GLANCE], name="pulls_at_a_glance"),
            models.Index(fields=["repository", "state", "author"], name="pulls_by_author"),
            models.Index(fields=["repository", "concluded_at"], name="pulls_lately_changed"),
            models.Index(
                fields=["repository", "closed_at"], condition=models.Q(awaits_recount=True), name="recounts"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("pull", args=[self.repository.full_name, self.number])

    def note_conflict(self, has_conflict: bool | None) -> None:
        if self.conflict_seen_at and not has_conflict:
            self.past_conflicts.append([self.conflict_seen_at.isoformat(), timezone.now().isoformat()])
        if not (has_conflict and self.has_conflict):
            self.conflict_seen_at = timezone.now() if has_conflict else None
        self.has_conflict = has_conflict

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def uploads(self) -> "models.QuerySet[Upload]":
        """By number, because they may have come before the pull request did."""
        return self.repository.uploads.filter(number=self.number)

    @property
    def expedite_in_force(self) -> "Expedite | None":
        expedite: Expedite | None = getattr(self, "expedite", None)
        return expedite if expedite and expedite.is_in_force else None

    @property
    def is_branch(self) -> bool:
        """Of a git source. It has no `refs/pull/N/head`, and nobody else knows its number."""
        return not self.repository.is_on_github and bool(self.head_branch)

    @property
    def github_url(self) -> str | None:
        if not self.repository.is_on_github:
            return None
        return f"{settings.GITHUB_URL}/{self.repository.full_name}/pull/{self.number}"

    @property
    def time_with_project(self) -> timedelta:
        """All the time that it has waited for reviewers and committers."""
        running = timezone.now() - self.with_project_since if self.with_project_since else timedelta()
        return self.with_project_before + running

    @property
    def is_analysed(self) -> bool:
        return self.analysis in (Analysis.DONE, Analysis.PARTIAL)

    @property
    def finding_counts(self) -> dict[Severity, int] | None:
        """Findings that are not dismissed, worst first. None until the head has been analysed."""
        if not self.is_analysed:
            return None
        return {severity: getattr(self, severity.lower()) for severity in Severity}

    @property
    def open_findings(self) -> int:
        return sum((self.finding_counts or {}).values())

    @property
    def blocking_findings(self) -> int:
        return (self.p0 or 0) + (self.p1 or 0)
