from typing import Any, NoReturn

from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewers import substance
from reviewers.models import Person
from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class Origin(models.TextChoices):
    """Where something happened. An empty actor from the source is a deleted account."""

    HERE = "here", "ReviewHub"
    SOURCE = "source", "GitHub or git"
    COMMAND = "command", "The command line"
    AUTOMATIC = "automatic", "ReviewHub itself"


class Review(models.Model):
    """A review given on GitHub or here. The turn rules treat both alike."""

    class Verdict(models.TextChoices):
        APPROVE = "approve", "Approved"
        REQUEST_CHANGES = "request_changes", "Requested changes"
        COMMENT = "comment", "Commented"
        DISMISSED = "dismissed", "Review dismissed"

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="reviews")
    reviewer = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="reviews", db_index=False
    )
    verdict = models.CharField(max_length=20, choices=Verdict)
    is_hand_off = models.BooleanField(
        default=False, help_text="Counts at the reviewer tier, whoever gave it."
    )
    body = models.TextField(blank=True)
    opens_thread = models.BooleanField(default=False)
    remarks_on_code = models.BooleanField(default=False, help_text="It says something in a thread.")
    is_substantive = models.BooleanField(default=False, editable=False, help_text="Judged on saving.")
    head = models.CharField(max_length=64, blank=True, help_text="GitHub may forget it after a force-push.")
    at = models.DateTimeField()
    github_id = models.CharField(max_length=100, blank=True)
    counts_on_github = models.BooleanField(default=False, help_text="Its writer has write access there.")

    former_verdict = models.CharField(max_length=20, choices=Verdict, blank=True, help_text="If dismissed.")
    dismissed_at = models.DateTimeField(null=True, blank=True)
    dismissed_by = models.ForeignKey(Person, models.PROTECT, null=True, blank=True, related_name="+")
    is_dismissed_by_push = models.BooleanField(default=False, help_text="By GitHub's rule on stale reviews.")

    class Meta:
        ordering = ["at", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["pull", "github_id"], condition=~Q(github_id=""), name="one_review_per_github_id"
            )
        ]
        indexes = [
            models.Index(
                fields=["pull", "reviewer"], condition=Q(is_substantive=True), name="substantive_reviews"
            ),
            models.Index(fields=["reviewer", "pull"], name="reviews_by_person"),
        ]

    def __str__(self) -> str:
        return f"{self.reviewer}: {self.verdict}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Asking for changes is a judgement already, so a word is enough to explain it.
        objects = self.Verdict.REQUEST_CHANGES in (self.verdict, self.former_verdict)
        is_enough = substance.says_anything if objects else substance.is_remark
        self.is_substantive = self.remarks_on_code or is_enough(self.body)
        super().save(*args, **kwargs)


class Assignment(models.Model):
    """Someone who is, for now, expected to review."""

    class Kind(models.TextChoices):
        REQUEST = "request"
        CLAIM = "claim"
        CODE_OWNER = "code_owner"

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="assignments")
    person = models.ForeignKey(Person, models.CASCADE, related_name="assignments")
    kind = models.CharField(max_length=10, choices=Kind)
    origin = models.CharField(max_length=10, choices=Origin)
    at = models.DateTimeField()

    class Meta:
        ordering = ["at", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["pull", "person", "origin"], name="one_assignment_per_origin")
        ]

    def __str__(self) -> str:
        return f"{self.person} on {self.pull}"


class AppendOnly(TypeError):
    def __init__(self) -> None:
        super().__init__("An event is never changed or deleted. Record another one.")


class EventQuerySet(models.QuerySet["Event"]):
    def update(self, **changes: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class Event(models.Model):
    """Something that happened. Events are added and never changed."""

    class Kind(models.TextChoices):
        PUSHED = "pushed", "pushed"
        RETARGETED = "retargeted", "changed the base branch to"
        RETITLED = "retitled", "changed the title to"
        COMMENTED = "commented", "commented"
        REVIEWED = "reviewed", "reviewed"
        MARKED_READY = "marked_ready", "marked it ready for a committer"
        SENT_BACK = "sent_back", "sent it back to its reviewers"
        REVIEW_DISMISSED = "review_dismissed", "dismissed the review of"
        HANDED_OVER = "handed_over", "handed the turn to"
        ASSIGNED = "assigned", "asked for a review from"
        UNASSIGNED = "unassigned", "withdrew the request to"
        ASSIGNEE_ADDED = "assignee_added", "assigned it to"
        ASSIGNEE_REMOVED = "assignee_removed", "unassigned"
        LABELED = "labeled", "added the label"
        UNLABELED = "unlabeled", "removed the label"
        AREA_ADDED = "area_added", "put it in the area"
        AREA_REMOVED = "area_removed", "took it out of the area"
        CI_REQUESTED = "ci_requested", "asked for CI to run"
        EXPEDITED = "expedited", "flagged it for expedited attention until"
        UNEXPEDITED = "unexpedited", "removed the expedite flag"
        ESCALATED = "escalated", "escalated a design question to"
        ESCALATION_ANSWERED = "escalation_answered", "answered the design question"
        ESCALATION_WITHDRAWN = "escalation_withdrawn", "withdrew the design question"
        DRAFTED = "drafted", "made it a draft"
        UNDRAFTED = "undrafted", "marked it ready for review"
        CLOSED = "closed", "closed it"
        CLOSED_AS_DUPLICATE = "closed_as_duplicate", "closed it as a duplicate of"
        TOLD_APART = "told_apart", "said that it is no duplicate of"
        UNTOLD_APART = "untold_apart", "took back that it is no duplicate of"
        MERGED = "merged", "merged it"
        REOPENED = "reopened", "reopened it"
        FINDING_DISMISSED = "finding_dismissed", "dismissed the finding"
        FINDING_RESTORED = "finding_restored", "restored the finding"
        FINDING_ANSWERED = "finding_answered", "answered the finding"
        ANSWER_ACCEPTED = "answer_accepted", "accepted the answer to"
        FINDING_REOPENED = "finding_reopened", "reopened the finding"
        FINDING_ADDED = "finding_added", "added the finding"
        FINDING_EDITED = "finding_edited", "edited the finding"
        FINDING_WITHDRAWN = "finding_withdrawn", "withdrew the finding"
        FINDING_FIXED = "finding_fixed", "marked as fixed the finding"
        FINDING_CONFIRMED = "finding_confirmed", "confirmed the model’s finding"
        FINDING_UNCONFIRMED = "finding_unconfirmed", "took back the confirmation of"
        MODEL_ASKED = "model_asked", "asked for a review by the model"
        RESULTS_UPLOADED = "results_uploaded", "uploaded the results of"
        RESULTS_REMOVED = "results_removed", "removed the results of"
        ROADMAP_CORRECTED = "roadmap_corrected", "corrected the roadmap item"
        REPOSITORY_ADDED = "repository_added", "added the repository"
        ROSTER_CHANGED = "roster_changed", "changed the roster"
        STANDARDS_CHOSEN = "standards_chosen", "set the standards to"
        SETTINGS_CHANGED = "settings_changed", "changed the settings"

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="events")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, blank=True, related_name="events")
    issue = models.ForeignKey(Issue, models.CASCADE, null=True, blank=True, related_name="events")
    kind = models.CharField(max_length=30, choices=Kind)
    origin = models.CharField(max_length=10, choices=Origin)
    actor = models.ForeignKey(Person, models.PROTECT, null=True, blank=True, related_name="events")
    person = models.ForeignKey(
        Person, models.PROTECT, null=True, blank=True, related_name="+", help_text="Whom it was done to."
    )
    subject = models.TextField(blank=True, help_text="The label, finding, path or branch that it is about.")
    text = models.TextField(blank=True, help_text="What the actor wrote.")
    head = models.CharField(max_length=64, blank=True, help_text="The revision that the actor saw or made.")
    review = models.ForeignKey(
        Review, models.CASCADE, null=True, blank=True, related_name="events", help_text="Given or dismissed."
    )
    at = models.DateTimeField(default=timezone.now)
    time_is_estimate = models.BooleanField(default=False)
    github_id = models.CharField(max_length=100, blank=True)

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["at", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["pull", "github_id"], condition=~Q(github_id=""), name="one_event_per_github_id"
            )
        ]

    def __str__(self) -> str:
        return f"{self.actor} {self.get_kind_display()}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    @property
    def is_impersonal(self) -> bool:
        """We noticed it by comparing two syncs, so nobody knows who did it."""
        return self.actor_id is None and not self.github_id
