from typing import Self

from django.db import models

from reviewhub.analysis.roadmap.references import Reference
from reviewhub.analysis.roadmap.values import Progress
from reviewhub.pulls.models.activity import Event
from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.pull_requests import PullRequest
from reviewhub.pulls.models.repositories import Repository


class IssueLinkQuerySet(models.QuerySet["IssueLink"]):
    def shown(self) -> Self:
        """A number may turn out to be a pull request's."""
        return self.filter(is_pull=False)

    def within(self, repository: Repository) -> Self:
        """From its pull requests to what may be its own issues."""
        return self.shown().filter(pull__repository=repository, other_repository="")


class IssueLink(models.Model):
    """A pull request links or mentions a number, which may be an issue's."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="issue_links")
    other_repository = models.CharField(
        max_length=Repository.LONGEST_NAME, blank=True, help_text="Empty for its own."
    )
    number = models.PositiveIntegerField(db_index=True)
    position = models.PositiveSmallIntegerField()
    closes = models.BooleanField(default=False)
    is_linked = models.BooleanField(default=False, help_text="On GitHub, whatever the description says.")

    # What asking for it gave
    issue = models.ForeignKey(Issue, models.SET_NULL, null=True, blank=True, related_name="links")
    is_pull = models.BooleanField(default=False)
    problem = models.TextField(blank=True)
    checked_at = models.DateTimeField(null=True, blank=True, help_text="Empty while it waits to be read.")

    objects = IssueLinkQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["pull", "other_repository", "number"], name="one_link_per_issue")
        ]

    def __str__(self) -> str:
        return str(self.reference)

    @property
    def reference(self) -> Reference:
        return Reference(self.other_repository, self.number)


class LinkSearch(models.Model):
    """How fresh a pull request's links are. Each time is the `last_seen_at` that the search began from."""

    pull = models.OneToOneField(PullRequest, models.CASCADE, primary_key=True, related_name="link_search")
    in_text_at = models.DateTimeField()
    on_github_at = models.DateTimeField(null=True, blank=True)
    has_more = models.BooleanField(default=False, help_text="It names more issues than are kept.")

    def __str__(self) -> str:
        return f"Links of {self.pull}"


class RoadmapCorrection(models.Model):
    """A reviewer's word on what a pull request does for one item. It outranks all evidence."""

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="roadmap_corrections")
    issue_number = models.PositiveIntegerField(
        help_text="Not its row, which goes if GitHub hides it a while."
    )
    item_key = models.CharField(max_length=64)
    progress = models.CharField(max_length=10, choices=[(each.value, each.label) for each in Progress])
    event = models.ForeignKey(
        Event, models.CASCADE, related_name="+", help_text="Has the person and the note."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pull", "issue_number", "item_key"], name="one_correction_per_item"
            )
        ]

    def __str__(self) -> str:
        return f"An item of #{self.issue_number} is {self.progress}"
