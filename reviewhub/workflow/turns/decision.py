"""The one entry to the turn rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from reviewhub.pulls.models import Ci, Pool, Stage, Staleness, Task, Urgency
from reviewhub.workflow.turns import cautions, chores, stale_bot
from reviewhub.workflow.turns.cautions import News, Position
from reviewhub.workflow.turns.clocks import urgency
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.facts import Facts, OwnerRule, Team
from reviewhub.workflow.turns.hand_overs import after_hand_over
from reviewhub.workflow.turns.moments import Moment
from reviewhub.workflow.turns.sides import Days, days_by_side
from reviewhub.workflow.turns.situation import Situation, Wait, is_owed
from reviewhub.workflow.turns.stages import stage_of
from reviewhub.workflow.turns.timings import Timing, timings

_UNDECIDED = (Stage.MERGED, Stage.CLOSED, Stage.UNKNOWN)
_SET_ASIDE = (Stage.DRAFT, Stage.ON_HOLD, Stage.WAITING_ON_AUTHOR)


@dataclass(frozen=True)
class Outcome:
    stage: Stage
    waits: Sequence[Wait]
    urgency: Urgency
    owed_since: datetime | None
    owed_urgency: Urgency
    staleness: Staleness
    ci: Ci | None
    positions: Sequence[Position]
    news: Sequence[News]
    remarks: Sequence[str]
    uncovered_owners: Sequence[OwnerRule]
    first_response_at: datetime | None
    with_project_before: timedelta
    with_project_since: datetime | None
    days: Sequence[Days]
    timings: Sequence[Timing]


def decide(facts: Facts, team: Team, conventions: Conventions, now: datetime) -> Outcome:
    case = Situation(facts, team, conventions, now)
    stage, waits = stage_of(case)
    is_live = stage not in _UNDECIDED
    waits = _turn(case, stage, waits) if is_live else ()
    longest = min((wait.since for wait in waits if stage != Stage.DRAFT), default=now)
    owed = (wait.since for wait in waits if is_owed(wait.who, wait.task, facts.author))
    owed_since = None if stage == Stage.DRAFT else min(owed, default=None)
    is_with_author = all(wait.who == facts.author for wait in waits)
    before, since = case.clocks.with_project([Moment(wait.since) for wait in waits if is_with_author])
    positions = cautions.positions(case)
    return Outcome(
        stage=stage,
        waits=waits,
        urgency=urgency(now - longest, conventions),
        owed_since=owed_since,
        owed_urgency=urgency(now - (owed_since or now), conventions),
        staleness=stale_bot.staleness(case) if is_live else Staleness.SAFE,
        ci=case.checks.state,
        positions=positions,
        news=list(cautions.news(case)) if is_live else [],
        remarks=list(cautions.remarks(case, stage, positions)) if is_live else [],
        uncovered_owners=chores.uncovered_owners(case) if is_live else [],
        first_response_at=case.clocks.first_response_at,
        with_project_before=before,
        with_project_since=since,
        days=days_by_side(case, stage, waits),
        timings=timings(case),
    )


def _turn(case: Situation, stage: Stage, waits: Sequence[Wait]) -> Sequence[Wait]:
    if stage in _SET_ASIDE:
        return after_hand_over(case, waits)
    if stage == Stage.APPROVED:
        waits = chores.turn_when_approved(case)
    else:
        confirmations = list(chores.confirmations(case))
        asked = {wait.who for wait in confirmations}
        waits = [*(wait for wait in waits if wait.who not in asked), *confirmations]
        if case.facts.author is None:
            adoption = case.author_wait(Task.ADOPT, "", case.timeline.opening)
            waits = [*(wait for wait in waits if wait.who != Pool.REVIEWERS), adoption]
    waits = chores.with_chores(case, after_hand_over(case, waits))
    # The chores of an author who is gone all come to the same thing.
    return list({(wait.who, wait.task): wait for wait in waits}.values())
