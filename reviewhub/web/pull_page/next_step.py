"""Chooses the one button that the page urges, by the viewer's role and task."""

from functools import cached_property

from reviewers.models import Role
from reviewhub.pulls.models import PullRequest, Stage, Stance, Task
from reviewhub.web.pull_page.people import People
from reviewhub.web.pull_page.powers import LOOKS
from reviewhub.web.pull_page.standing import Standing
from reviewhub.workflow.policy import Policy

_AT_REST = (Stage.WAITING_ON_AUTHOR, Stage.DRAFT, Stage.ON_HOLD, Stage.APPROVED)
_ACTIONS = {Task.DECIDE: "answer-question", Task.START_CI: "start-ci", Task.LIFT_HOLD: "remove-label"}
# The tasks that are done on GitHub: the link's words, and the tab that it opens.
_LINKS = {
    Task.MERGE: ("Merge on GitHub", ""),
    Task.FIX_CI: ("See the checks on GitHub", "/checks"),
    **dict.fromkeys(
        [Task.REBASE, Task.FINISH, Task.WRITE_RFC, Task.UNBLOCK, Task.ADOPT], ("Open it on GitHub", "")
    ),
}


class NextStep:
    def __init__(self, pull: PullRequest, policy: Policy, standing: Standing, people: People) -> None:
        self.pull, self._policy, self._people = pull, policy, people
        self.task, self._is_own = standing.task, bool(standing.own_turns)
        self.is_committer = policy.role == Role.COMMITTER

    @cached_property
    def button(self) -> str | None:
        """The name of an action or a verdict. None if there is nothing to do, or it is done on GitHub."""
        if self.task in _LINKS:
            return None
        if self.task in _ACTIONS:
            return _ACTIONS[self.task]
        if self._policy.is_author_of(self.pull):
            return "reply" if self.task else None
        if self._policy.why_not_review(self.pull) or (self.task is None and self.pull.stage in _AT_REST):
            return None
        if self.has_done_their_part and self.task not in LOOKS:
            return "reply" if self.task else None
        if self.task == Task.REVIEW and not (self._is_own or self._people.is_assigned(self._policy.person)):
            return "claim"
        return "approve" if self.is_committer else "ready"

    @property
    def link(self) -> tuple[str, str] | None:
        if self.task not in _LINKS or not self.pull.github_url:
            return None
        label, tab = _LINKS[self.task]
        return label, self.pull.github_url + tab

    @property
    def has_done_their_part(self) -> bool:
        """The viewer's approval stands, and is the highest that their role can give."""
        highest = Stance.Kind.FINAL_APPROVAL if self.is_committer else Stance.Kind.APPROVAL
        return self._policy.person in self._people.holding(highest)
