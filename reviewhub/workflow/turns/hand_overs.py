"""A person may give the turn to someone else. The stage stays."""

from collections.abc import Sequence
from dataclasses import replace

from reviewhub.pulls.models import Pool, Review, Task
from reviewhub.workflow.turns.facts import EventFact
from reviewhub.workflow.turns.moments import Moment
from reviewhub.workflow.turns.situation import Situation, Wait
from reviewhub.workflow.turns.stand_ins import offered, or_pool

BACK = "the project"  # The subject when an author names nobody, and leaves it to the rules.
_HOLDS = (Task.DECIDE, Task.LIFT_HOLD, Task.WRITE_RFC)


def after_hand_over(case: Situation, waits: Sequence[Wait]) -> Sequence[Wait]:
    event = case.talk.hand_overs[-1] if case.talk.hand_overs else None
    if event is None or _is_superseded(case, event):
        return waits
    who = Pool(event.subject) if event.subject in Pool.values else event.person
    is_for_author = case.timeline.is_for_author(event)
    if who is None or not (is_for_author or isinstance(who, Pool) or who in case.talk.roles):
        return waits
    is_for_committer = case.is_committer(who) and not is_for_author
    # A hold is not passed on over the head of whoever has to end it.
    kept = [w for w in waits if w.task in _HOLDS and not (w.who == event.actor and is_for_committer)]
    moved = [wait for wait in waits if wait not in kept]
    return [
        *kept,
        *(_to_author(case, event, moved) if is_for_author else _to_project(case, event, who, moved)),
    ]


def _to_author(case: Situation, event: EventFact, waits: Sequence[Wait]) -> Sequence[Wait]:
    own = [wait for wait in waits if wait.who == event.person]
    return own or [case.author_wait(Task.RESPOND, "It was handed to the author", Moment.of(event))]


def _to_project(case: Situation, event: EventFact, who: int | Pool, waits: Sequence[Wait]) -> Sequence[Wait]:
    """Between two of the project's people the turn changes no side, so its work and its clock go along."""
    former = [wait for wait in waits if wait.who != case.facts.author]
    wait = former[0] if former else case.wait(who, Task.RESPOND, "", Moment.of(event))
    is_beyond_them = wait.task in (Task.FINAL_LOOK, Task.MERGE) and not case.is_committer(who)
    by = "The author" if event.actor == case.facts.author else "A colleague"
    task = Task.RESPOND if is_beyond_them else wait.task
    wait = replace(wait, who=who, task=task, reason=f"{by} handed it over", evidence=event.event_id)
    if isinstance(who, Pool):
        return offered(case, wait, after=event.at)
    return or_pool(case, [wait], after=event.at)


def _is_superseded(case: Situation, event: EventFact) -> bool:
    """By the next ask, verdict or answer, or by a change of state."""
    talk, timeline = case.talk, case.timeline
    verdicts = (r for r in timeline.reviews if r.person in talk.roles and r.verdict != Review.Verdict.COMMENT)
    moments = [
        *map(Moment.of, verdicts),
        *(moment for ask in talk.every_ask for moment in (ask.made, ask.answer)),
        *(moment for each in (*timeline.drafts, *timeline.closures) for moment in (each.start, each.end)),
        *(Moment(at) for each in case.facts.escalations for at in (each.at, each.ended_at) if at),
        talk.answers.first(None, event.at) if timeline.is_for_author(event) else None,
    ]
    return any(moment and moment.at > event.at for moment in moments)
