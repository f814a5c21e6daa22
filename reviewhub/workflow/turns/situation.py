"""All that the rules for stages and chores share: the readings of the facts, and how a wait is made."""

from dataclasses import dataclass
from datetime import datetime

from reviewers.models import Role
from reviewhub.pulls.models import Pool, Task
from reviewhub.workflow.turns.checks import Checks
from reviewhub.workflow.turns.clocks import Clocks
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.conversation import Approval, Conversation
from reviewhub.workflow.turns.facts import Facts, Team, pointer
from reviewhub.workflow.turns.moments import Moment
from reviewhub.workflow.turns.timeline import Timeline

CHORES = (Task.FIX_CI, Task.REBASE)


@dataclass(frozen=True)
class Wait:
    """Who is waited for, to do what, why, and since when."""

    who: int | Pool
    task: Task
    reason: str
    since: datetime
    is_estimate: bool = False
    evidence: int | None = pointer()


def is_owed(who: int | str | None, task: str, author: int | None) -> bool:
    """The turn is the project's. An author's chores are not, even where a pool stands in for the author."""
    return (who is None or who != author) and task not in CHORES


class Situation:
    def __init__(self, facts: Facts, team: Team, conventions: Conventions, now: datetime) -> None:
        self.facts, self.team, self.conventions, self.now = facts, team, conventions, now
        self.timeline = Timeline(facts, conventions)
        self.talk = Conversation(self.timeline, team)
        self.checks = Checks(self.talk)
        self.clocks = Clocks(self.talk, self.checks)

    @property
    def authors_role(self) -> Role | None:
        return None if self.facts.author is None else self.team.roles.get(self.facts.author)

    def is_committer(self, who: int | Pool) -> bool:
        return who == Pool.COMMITTERS if isinstance(who, Pool) else self.team.roles.get(who) == Role.COMMITTER

    def current_approvals(self, *, are_final: bool) -> list[Approval]:
        return [each for each in self.talk.approvals if not each.outdated and each.is_final == are_final]

    def wait(self, who: int | Pool, task: Task, reason: str, cause: Moment) -> Wait:
        since = self.clocks.project_since(cause)
        return Wait(who, task, reason, since.at, since.is_estimate, cause.event_id)

    def author_wait(self, task: Task, reason: str, cause: Moment) -> Wait:
        """Someone stands in for an author who is a bot, or is gone."""
        facts, since = self.facts, self.clocks.author_since(cause)
        who: int | Pool
        if facts.author is None:
            who, task, reason = (
                Pool.REVIEWERS,
                Task.ADOPT,
                "The author's account is gone: adopt it or close it",
            )
        elif facts.author in facts.bots:
            who, reason = facts.sponsor or Pool.REVIEWERS, f"{reason}, and the author is a bot"
        else:
            who = facts.author
        return Wait(who, task, reason, since.at, since.is_estimate, cause.event_id)
