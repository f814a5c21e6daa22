"""Who has taken a pull request on, and who stands in when they are absent."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from reviewhub.pulls.models import Assignment, Event, Pool
from reviewhub.workflow.turns.situation import Situation, Wait

UNCOVERED = "No reviewer covers its area"


def assigned(case: Situation, *, after: datetime | None = None) -> list[int]:
    reopened = case.timeline.latest(Event.Kind.REOPENED)
    people = {
        assignment.person
        for assignment in case.facts.assignments
        # An automatic request is a hint, not somebody taking it on.
        if assignment.kind != Assignment.Kind.CODE_OWNER
        and not (assignment.kind == Assignment.Kind.CLAIM and reopened and assignment.at < reopened.at)
        and (after is None or assignment.at > after)
    }
    return sorted(people & case.talk.roles.keys())


def or_pool(
    case: Situation, waits: Sequence[Wait], pool: Pool | None = None, *, after: datetime | None = None
) -> list[Wait]:
    """A turn of named people. If all of them are away or silent, their pool is offered it too."""
    people = {wait.who: wait for wait in waits if isinstance(wait.who, int)}
    if not people or not all(_is_absent(case, person, wait) for person, wait in people.items()):
        return list(waits)
    pool = pool or (Pool.COMMITTERS if all(map(case.is_committer, people)) else Pool.REVIEWERS)
    days = case.conventions.patience_days
    reason = f"Whoever has it is away, or has been silent for {days} days"
    if waits[0].reason == UNCOVERED:
        reason = f"Its area's committers have not taken it in {days} days"
    return [*waits, *offered(case, replace(waits[0], who=pool, reason=reason), after=after or waits[0].since)]


def offered(case: Situation, offer: Wait, *, after: datetime) -> list[Wait]:
    """A pool's turn passes to those of the pool who have since taken it on."""
    takers = [
        replace(offer, who=person, reason="Took it over")
        for person in assigned(case, after=after)
        if (offer.who == Pool.REVIEWERS or case.is_committer(person)) and not _is_absent(case, person, offer)
    ]
    return takers or [offer]


def _is_absent(case: Situation, person: int, wait: Wait) -> bool:
    signs = [
        wait.since,
        case.timeline.last_word_of(person) or wait.since,
        *(assignment.at for assignment in case.facts.assignments if assignment.person == person),
        *(event.at for event in case.talk.hand_overs if event.person == person),
    ]
    return person in case.team.away or case.now - max(signs) >= timedelta(case.conventions.patience_days)
