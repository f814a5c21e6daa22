"""How long a pull request waited for its first response, and from a reviewer's approval for its merge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from reviewhub.pulls.models import Event, PullRequest, Review, Stopwatch
from reviewhub.workflow.turns.facts import ReviewFact
from reviewhub.workflow.turns.moments import Moment, Stretch, merged, time_within
from reviewhub.workflow.turns.pushes import PushClass
from reviewhub.workflow.turns.sides import day_of
from reviewhub.workflow.turns.situation import Situation

Goal, Result, Rounds = Stopwatch.Goal, Stopwatch.Result, Stopwatch.Rounds


@dataclass(frozen=True)
class Timing:
    """The fields of a `Stopwatch`."""

    goal: Stopwatch.Goal
    result: Stopwatch.Result
    started_on: date
    stopped_on: date | None
    seconds: int
    running_since: datetime | None
    rounds: str = ""


def timings(case: Situation) -> list[Timing]:
    if case.facts.author in case.facts.bots or not case.facts.reviews_are_known:
        return []
    return [timing for timing in (_to_response(case), _to_merge(case)) if timing]


def _to_response(case: Situation) -> Timing | None:
    """One that never left draft, or was answered as a draft, never waited."""
    pauses, response = [*case.timeline.drafts, *case.timeline.closures], case.clocks.first_response_at
    start = _first_free(case.facts.created_at, pauses)
    if start is None or (response and response < start):
        return None
    closed_at = _closed_at(case)
    is_in_time = response is not None and (closed_at is None or response <= closed_at)
    return _timed(case, Goal.RESPONSE, start, response if is_in_time else None, pauses)


def _to_merge(case: Situation) -> Timing | None:
    """It runs from the first hand-off, and on through any further round."""
    start, approval = min(_hand_offs(case), key=lambda each: each[0], default=(None, None))
    if start is None or approval is None:
        return None
    is_merged = case.facts.state == PullRequest.State.MERGED
    timing = _timed(case, Goal.MERGE, start, _closed_at(case) if is_merged else None, case.timeline.closures)
    return replace(timing, rounds=_rounds(case, approval, start)) if is_merged else timing


def _timed(
    case: Situation,
    goal: Stopwatch.Goal,
    start: datetime,
    reached: datetime | None,
    pauses: Sequence[Stretch],
) -> Timing:
    stop = reached or _closed_at(case)
    if stop:
        pauses = [*pauses, Stretch(Moment(stop), None)]
    # The time is settled up to the end of the last pause, or up to its start if it has no end.
    pauses = merged(pauses)
    settled = max(start, (pauses[-1].end or pauses[-1].start).at) if pauses else start
    is_running = not pauses or pauses[-1].end is not None
    return Timing(
        goal=goal,
        result=Result.REACHED if reached else Result.DROPPED if stop else Result.WAITING,
        started_on=day_of(start),
        stopped_on=stop and day_of(stop),
        seconds=round((settled - start - time_within(pauses, start)).total_seconds()),
        running_since=settled if is_running else None,
    )


def _hand_offs(case: Situation) -> Iterator[tuple[datetime, ReviewFact]]:
    """Each reviewer's approval that made it ready for a committer, with when: it may have been held up."""
    talk, timeline = case.talk, case.timeline
    approvals = [
        (review, talk.is_final(review.person, review))
        for review in timeline.reviews
        if review.person in talk.roles and review.original_verdict == Review.Verdict.APPROVE
    ]
    obstacles = [
        *timeline.drafts,
        *timeline.closures,
        *case.clocks.holds,
        *case.clocks.escalations,
        *(Stretch(ask.made, ask.end) for ask in talk.every_ask if ask.is_objection),
    ]
    for approval in (review for review, is_final in approvals if not is_final):
        ends = [*(review.at for review, is_final in approvals if is_final), *_lapses(case, approval)]
        at = _first_free(approval.at, obstacles)
        if at and all(end > at for end in ends):
            yield at, approval


def _lapses(case: Situation, approval: ReviewFact) -> Iterator[datetime]:
    if approval.dismissal:
        yield approval.dismissal.at
    for later in case.timeline.reviews:
        if (
            later.person == approval.person
            and later.at > approval.at
            and later.verdict != Review.Verdict.COMMENT
        ):
            yield later.at
    if case.conventions.edits_outdate_approvals:
        yield from (push.at for push in case.timeline.changing_pushes(approval.head, after=approval.at))


def _rounds(case: Situation, approval: ReviewFact, ready_at: datetime) -> Stopwatch.Rounds:
    """A remark that nobody had to answer is no round, and neither is a pure rebase."""
    merged_at = _closed_at(case) or case.now
    returns = [event.at for event in case.timeline.of_kind(Event.Kind.SENT_BACK)]
    for ask in case.talk.every_ask:
        lapsed_at = min(ask.end.at, merged_at) if ask.end else merged_at
        if ask.is_objection or (ask.answer and ask.answer.at <= lapsed_at):
            returns.append(ask.made.at)
    change = case.timeline.compare(approval.head, case.facts.head)
    if change == PushClass.CHANGED or any(ready_at < at <= merged_at for at in returns):
        return Rounds.MORE
    return Rounds.NONE if change.keeps_approval else Rounds.UNKNOWN


def _first_free(since: datetime, stretches: Iterable[Stretch]) -> datetime | None:
    for stretch in merged(stretches):
        if stretch.covers(since):
            return stretch.end.at if stretch.end else None
    return since


def _closed_at(case: Situation) -> datetime | None:
    unended = (closure.start.at for closure in case.timeline.closures if closure.end is None)
    start = next(unended, None)
    return start and (case.facts.closed_at or start)
