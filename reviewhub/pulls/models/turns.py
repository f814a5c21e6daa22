"""What the turn rules conclude about people. Every row can be rebuilt from the facts."""

from django.db import models
from django.db.models import Q

from reviewers.models import Person
from reviewhub.pulls.models.activity import Event, Review
from reviewhub.pulls.models.pull_requests import PullRequest


class Pool(models.TextChoices):
    REVIEWERS = "reviewers", "Reviewers"
    COMMITTERS = "committers", "Committers"


class Task(models.TextChoices):
    """What the holder of a turn is to do."""

    REVIEW = "review", "Review it"
    REVIEW_AGAIN = "review_again", "Review it again"
    CONFIRM = "confirm", "Confirm your approval"
    FINAL_LOOK = "final_look", "Give it the final look"
    REVIEW_AS_OWNER = "review_as_owner", "Review it as a code owner"
    DECIDE = "decide", "Answer a design question"
    RESPOND = "respond", "Respond to the hand-over"
    ADOPT = "adopt", "Adopt it or close it"
    LIFT_HOLD = "lift_hold", "Lift the hold"
    MERGE = "merge", "Merge it"
    UNBLOCK = "unblock", "See what holds it up"
    START_CI = "start_ci", "Start CI"
    FINISH = "finish", "Finish the draft"
    WRITE_RFC = "write_rfc", "Write an RFC"
    ANSWER = "answer", "Answer the review"
    FIX_CI = "fix_ci", "Fix CI"
    REBASE = "rebase", "Rebase it"


class Turn(models.Model):
    """A person or a pool that a pull request is waiting for."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="turns")
    person = models.ForeignKey(
        Person, models.CASCADE, null=True, blank=True, related_name="turns", db_index=False
    )
    pool = models.CharField(max_length=10, choices=Pool, blank=True)
    task = models.CharField(max_length=20, choices=Task)
    reason = models.TextField()
    evidence = models.ForeignKey(Event, models.SET_NULL, null=True, blank=True, related_name="+")
    since = models.DateTimeField()
    is_estimate = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(person__isnull=True) ^ Q(pool=""), name="turn_of_a_person_or_a_pool"
            )
        ]
        indexes = [
            models.Index(fields=["person", "pull", "task", "since"], name="turns_by_person"),
            models.Index(fields=["pool", "pull"], name="turns_by_pool"),
            models.Index(fields=["task", "pool", "pull"], name="turns_by_task"),
        ]

    def __str__(self) -> str:
        return f"{self.who}: {self.reason}"

    @property
    def who(self) -> str:
        return str(self.person) if self.person else f"pool:{self.pool}"


class Stance(models.Model):
    """What one person's latest verdict counts for now."""

    class Kind(models.TextChoices):
        FINAL_APPROVAL = "final_approval", "Gave final approval"
        APPROVAL = "approval", "Approved"
        OUTDATED = "outdated", "Approved; outdated"
        OBJECTION = "objection", "Requested changes"
        OVERRULED = "overruled", "Requested changes; overruled"
        DISMISSED = "dismissed", "Review dismissed"
        COMMUNITY_APPROVAL = "community_approval", "Approved, as community feedback"
        COMMUNITY_OBJECTION = "community_objection", "Requested changes, as community feedback"

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="stances")
    person = models.ForeignKey(Person, models.CASCADE, related_name="stances")
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    flags = models.JSONField(default=list, blank=True, help_text="Cautions, in words.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["kind", "pull"], name="stances_by_kind")]

    def __str__(self) -> str:
        return f"{self.person}: {self.get_kind_display()}"

    @property
    def vouches(self) -> bool:
        return self.kind in (self.Kind.APPROVAL, self.Kind.FINAL_APPROVAL)


class Notice(models.Model):
    """Something that a person should know, although it is not their turn."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="notices")
    person = models.ForeignKey(Person, models.CASCADE, related_name="notices")
    text = models.TextField()
    evidence = models.ForeignKey(Event, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
