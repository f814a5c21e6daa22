"""The issues that one seems to repeat, or to be repeated by, and what the viewer can do about each."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from reviewhub.pulls.issue_standing import IssueStanding
from reviewhub.pulls.models import Event, Issue, IssueDistinction
from reviewhub.workflow.policy import Policy


@dataclass(frozen=True)
class Pair:
    """Whichever page it is on, its buttons act on the `repeat`."""

    repeat: Issue
    original: Issue
    other: Issue  # The one of the two that the page is not about.
    policy: Policy
    reason: str = ""
    denial: Event | None = None

    @property
    def why_not_close(self) -> str | None:
        return self.policy.why_not_close(self.repeat)

    @property
    def why_not_tell_apart(self) -> str | None:
        return self.policy.why_not_tell_issues_apart(self.repeat)


class Duplicates:
    def __init__(self, standing: IssueStanding, policy: Policy) -> None:
        self._issue, self._standing, self._policy = standing.issue, standing, policy

    @cached_property
    def originals(self) -> list[Pair]:
        likenesses = self._issue.likely_originals.all()
        return [self._pair(self._issue, each.original, reason=each.reason) for each in likenesses]

    @cached_property
    def repeats(self) -> list[Pair]:
        return [self._pair(each.issue, self._issue, reason=each.reason) for each in self._standing.repeats]

    @cached_property
    def denied(self) -> list[Pair]:
        said = (
            IssueDistinction.objects.filter(Q(issue=self._issue) | Q(original=self._issue))
            .exclude(Q(issue__state=Issue.State.GONE) | Q(original__state=Issue.State.GONE))
            .select_related("issue", "original", "event__actor")
        )
        return [self._pair(each.issue, each.original, denial=each.event) for each in said]

    def _pair(self, repeat: Issue, original: Issue, *, reason: str = "", denial: Event | None = None) -> Pair:
        repeat.repository = original.repository = self._issue.repository
        other = original if repeat == self._issue else repeat
        return Pair(repeat, original, other, self._policy, reason, denial)
