"""The pull requests that the project is letting down, each with how."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Case, F, Q, When
from django.db.models.functions import Coalesce

from reviewhub.analysis.wording import count
from reviewhub.insights.figures import Cell, Column, Figure, Row, Unit
from reviewhub.insights.scope import Scope
from reviewhub.pulls import queue
from reviewhub.pulls.models import Ci, PullRequest, Staleness, Task, Turn
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.promises import TO_RESCUE, Promise, at_stake, needs_rescue
from reviewhub.workflow.gathering import conventions_of
from reviewhub.workflow.turns import stale_bot
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.situation import is_owed

_DAY = timedelta(days=1)
_COLUMNS = [
    *(Column(label, Unit.TEXT) for label in ("Title", "Promises", "Turn", "Why")),
    Column("Our turn for", Unit.DURATION),
    Column("Closed as stale on", Unit.TEXT),
]


@dataclass(frozen=True)
class Rescue:
    """Takes a row of `listed`, with its turns."""

    pull: PullRequest
    conventions: Conventions
    now: datetime

    @cached_property
    def promises(self) -> list[Promise]:
        return [promise for promise in TO_RESCUE if vars(self.pull)[_flag(promise)]]

    @cached_property
    def turns(self) -> list[Turn]:
        """Ours first, and of those the longest."""
        author = self.pull.author_id
        return sorted(
            self.pull.turns.all(), key=lambda t: (not is_owed(t.person_id, t.task, author), t.since)
        )

    @property
    def closes_at(self) -> datetime | None:
        if Promise.STALE not in self.promises:
            return None
        return stale_bot.closes_at(self.pull.updated_at, Staleness(self.pull.staleness), self.conventions)

    @property
    def reasons(self) -> list[tuple[Promise, str]]:
        explain = {
            Promise.STALE: self._time_left,
            Promise.EXPEDITE: self._unheeded_flag,
            Promise.QUESTION: self._open_question,
            Promise.APPROVED: self._holds,
            Promise.OVERDUE: self._lateness,
        }
        return [(promise, explain[promise]()) for promise in self.promises]

    def _time_left(self) -> str:
        pull, state = self.pull, Staleness(self.pull.staleness)
        left = stale_bot.closes_at(pull.updated_at, state, self.conventions) - self.now
        idle = f"Idle at its source for {self._since(pull.updated_at)}"
        cause = "Marked stale" if state == Staleness.MARKED else idle
        if left <= timedelta():
            return f"{cause}, and past the limit for closing."
        return f"{cause}, with {_days(left)} left before it is closed."

    def _unheeded_flag(self) -> str:
        flag = self.pull.expedite
        return f"The flag that {flag.event.actor} raised ran out {self._since(flag.until)} ago."

    def _open_question(self) -> str:
        asked = (turn.since for turn in self.turns if turn.task == Task.DECIDE)
        return f"It has waited {self._since(min(asked, default=self.now))} for an answer."

    def _holds(self) -> str:
        holds = [f"{reason}." for reason in dict.fromkeys(turn.reason for turn in self.turns)]
        if self.pull.ci == Ci.RUNNING and not holds:
            holds.append("CI is running.")
        return " ".join([*holds, *self.pull.remarks])

    def _lateness(self) -> str:
        lateness = f"Our turn for {self._since(self.pull.owed_since or self.now)}."
        is_explained = not self.turns or not {Promise.APPROVED, Promise.QUESTION}.isdisjoint(self.promises)
        return lateness if is_explained else f"{lateness} {self.turns[0].reason}."

    def _since(self, moment: datetime) -> str:
        return _days(self.now - moment)


def listed(scope: Scope, only: Promise | None = None) -> PullRequestQuerySet:
    """Those that a stale bot will close, the soonest first. Then expedited ones, then the longest wait."""
    conventions = conventions_of(scope.repository)
    closings = (
        When(
            at_stake(Promise.STALE) & Q(staleness=state),
            then=F("updated_at") + stale_bot.days_to_close(state, conventions) * _DAY,
        )
        for state in (Staleness.MARKED, Staleness.IDLE)
    )
    flags = {_flag(each): Case(When(at_stake(each), then=True), default=False) for each in TO_RESCUE}
    pulls = scope.pulls.open().filter(at_stake(only) if only else needs_rescue()).defer("body", "paths")
    return pulls.annotate(**flags).order_by(
        Case(*closings).asc(nulls_last=True),
        F(_flag(Promise.EXPEDITE)).desc(),
        Coalesce("owed_since", "waiting_since").asc(nulls_last=True),
        "number",
    )


def rescues(scope: Scope, pulls: Iterable[PullRequest]) -> list[Rescue]:
    conventions = conventions_of(scope.repository)
    return [Rescue(pull, conventions, scope.now) for pull in pulls]


def as_figure(scope: Scope, only: Promise | None = None) -> Figure:
    """The whole list, for a spreadsheet."""
    rows = [_row(each) for each in rescues(scope, queue.with_turns(listed(scope, only)))]
    return Figure("rescue", "Rescue list", "Pull request", _COLUMNS, rows)


def _row(rescue: Rescue) -> Row:
    pull = rescue.pull
    values = (
        pull.title,
        "; ".join(promise.label for promise in rescue.promises),
        "; ".join(dict.fromkeys(turn.who for turn in rescue.turns)),
        " ".join(reason for _, reason in rescue.reasons),
        rescue.now - pull.owed_since if pull.owed_since else None,
        rescue.closes_at.date().isoformat() if rescue.closes_at else None,
    )
    return Row(str(pull.number), [Cell(value) for value in values])


def _flag(promise: Promise) -> str:
    return f"breaks_{promise}"


def _days(span: timedelta) -> str:
    return count(span.days, "day") if span >= _DAY else "less than a day"
