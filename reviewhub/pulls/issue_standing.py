"""Where one issue stands, and which pull requests bear on it."""

from functools import cached_property

from django.db import models

from reviewhub.pulls import issue_piles
from reviewhub.pulls.models import Issue, LikelyOriginal, PullRequest

_MOST_HOPEFUL_FIRST = (PullRequest.State.MERGED, PullRequest.State.OPEN, PullRequest.State.CLOSED)


class Status(models.TextChoices):
    """The first that holds."""

    CLOSED = "closed", "Closed"
    NEEDS_TRIAGE = "needs_triage", "Needs triage"
    ESCALATED = "escalated", "Escalated"
    FIX_MERGED = "fix_merged", "Fix merged"
    HAS_FIX = "has_fix", "Has a fix"
    ASSIGNED = "assigned", "Assigned"
    TRIAGED = "triaged", "Triaged"


class IssueStanding:
    """For an issue that was loaded `with_advice`."""

    def __init__(self, issue: Issue) -> None:
        self.issue = issue

    @cached_property
    def status(self) -> Status:
        issue, states = self.issue, {pull.state for pull in self.fixes}
        holds = {
            Status.CLOSED: not issue.is_open,
            Status.NEEDS_TRIAGE: vars(issue)["needs_triage"],
            Status.ESCALATED: vars(issue)["is_escalated"],
            Status.FIX_MERGED: PullRequest.State.MERGED in states,
            Status.HAS_FIX: PullRequest.State.OPEN in states,
            Status.ASSIGNED: bool(issue.assignees.all()),
        }
        return next((status for status, is_so in holds.items() if is_so), Status.TRIAGED)

    @property
    def fixes(self) -> list[PullRequest]:
        """Those that say they close it, whatever became of them."""
        return self._linked(closes=True)

    @cached_property
    def live_fixes(self) -> list[PullRequest]:
        return [pull for pull in self.fixes if pull.state != PullRequest.State.CLOSED]

    @property
    def mentions(self) -> list[PullRequest]:
        return self._linked(closes=False)

    @cached_property
    def repeats(self) -> list[LikelyOriginal]:
        """The later, open issues that seem to repeat it. They cost a query."""
        later = issue_piles.likenesses().filter(original=self.issue, issue__state=Issue.State.OPEN)
        return list(later.select_related("issue").defer("issue__body").order_by("issue__number"))

    def _linked(self, *, closes: bool) -> list[PullRequest]:
        pulls = (link.pull for link in self.issue.links.all() if link.closes == closes)
        return sorted(pulls, key=lambda pull: _MOST_HOPEFUL_FIRST.index(pull.state))
