from django.db import models

from reviewhub.pulls.models.activity import Review
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.reports.threads import Thread, ThreadState


class ReviewThread(models.Model):
    """A conversation between people on some lines, as GitHub last told it."""

    TEXTS = ("text",)

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="threads")
    path = models.TextField()
    line = models.PositiveIntegerField(null=True, blank=True)
    opened_by = models.TextField()
    text = models.TextField(blank=True)
    comments = models.PositiveIntegerField()
    people = models.JSONField(default=list)
    state = models.CharField(max_length=10, choices=[(state.value, state.value) for state in ThreadState])
    url = models.TextField(blank=True)
    at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.opened_by} on {self.path}"

    def as_value(self) -> Thread:
        return Thread(
            path=self.path,
            line=self.line,
            opened_by=self.opened_by,
            text=self.text,
            comments=self.comments,
            people=tuple(self.people),
            state=ThreadState(self.state),
            url=self.url,
        )


class InlineComment(models.Model):
    """A finding that went with a review, as it read at that time."""

    TEXTS = ("title", "what", "why", "how")
    ENDING = "Sent from ReviewHub.</sub>"  # Of its text on GitHub.

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="inline_comments")
    review = models.ForeignKey(Review, models.CASCADE, related_name="inline_comments")
    fingerprint = models.CharField(max_length=64)
    severity = models.CharField(max_length=2)
    title = models.TextField()
    what = models.TextField()
    why = models.TextField(blank=True)
    how = models.TextField(blank=True)
    source = models.CharField(max_length=10)
    provenance = models.TextField(help_text="Its source, in words.")

    path = models.TextField(blank=True, help_text="Empty if it is about the whole change.")
    line = models.PositiveIntegerField(null=True, blank=True)
    end_line = models.PositiveIntegerField(null=True, blank=True)
    also = models.JSONField(default=list, blank=True, help_text="Its other places, as path:line.")
    is_in_diff = models.BooleanField(help_text="If not, it goes in the review's body.")
    is_refused = models.BooleanField(default=False, help_text="GitHub refused the review's positions.")
    has_come_back = models.BooleanField(default=False, help_text="GitHub's thread now stands for it.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["review", "fingerprint"], name="one_comment_per_finding")
        ]

    def __str__(self) -> str:
        return f"[{self.severity}] {self.title}"

    @property
    def is_inline(self) -> bool:
        return self.is_in_diff and not self.is_refused
