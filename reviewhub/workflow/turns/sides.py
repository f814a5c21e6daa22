"""With which side a pull request was, day by day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import groupby

from reviewhub.pulls.models import Event, Review, Side, Stage
from reviewhub.workflow.turns.clocks import blocking_conflicts
from reviewhub.workflow.turns.moments import Stretch, earliest
from reviewhub.workflow.turns.situation import Situation, Wait, is_owed

Change = tuple[datetime, Side | None]  # None is closed.


@dataclass(frozen=True)
class Days:
    side: Side
    since: date
    until: date | None


def days_by_side(case: Situation, stage: Stage, waits: Sequence[Wait]) -> list[Days]:
    """The past is replayed from the timeline, and the present is whatever the turn says."""
    changes = list(_replayed(case))
    if (present := _present_side(case, stage, waits)) != changes[-1][1]:
        changes.append((max(changes[-1][0], _last_turn_of_events(case, waits)), present))
    at_nightfall = {day_of(min(at, case.now)): side for at, side in changes}
    starts = [next(run) for _, run in groupby(at_nightfall.items(), key=lambda each: each[1])]
    ends = [*(day for day, _ in starts[1:]), None]
    return [Days(side, since, until) for (since, side), until in zip(starts, ends, strict=True) if side]


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def _present_side(case: Situation, stage: Stage, waits: Sequence[Wait]) -> Side | None:
    """`pulls.flow.present_side` says the same to the database."""
    if stage in (Stage.MERGED, Stage.CLOSED):
        return None
    if stage == Stage.UNKNOWN:
        return Side.UNKNOWN
    if any(is_owed(wait.who, wait.task, case.facts.author) for wait in waits):
        return Side.US
    return Side.AUTHOR if waits and stage != Stage.DRAFT else Side.NEITHER


def _last_turn_of_events(case: Situation, waits: Sequence[Wait]) -> datetime:
    """Dates a turn that the replay does not explain, such as a hand-over or a wait for CI to end."""
    verdicts = (r for r in case.timeline.reviews if r.person in case.talk.roles)
    return max(
        min((wait.since for wait in waits), default=case.facts.created_at),
        *(review.at for review in verdicts if review.verdict != Review.Verdict.COMMENT),
        *(event.at for event in case.talk.hand_overs),
        case.facts.created_at,
    )


def _replayed(case: Situation) -> Iterator[Change]:
    layers, opened = list(_layers(case)), case.facts.created_at
    edges = {edge.at for _, each in layers for edge in (each.start, each.end) if edge and edge.at > opened}
    usual = Side.US if case.facts.reviews_are_known else Side.UNKNOWN
    sides = (
        (at, next((side for side, stretch in layers if stretch.covers(at)), usual))
        for at in sorted({opened, *edges})
    )
    return (next(run) for _, run in groupby(sides, key=lambda change: change[1]))


def _layers(case: Situation) -> Iterator[tuple[Side | None, Stretch]]:
    """In the order of the stages, so the first that covers a moment decides it."""
    timeline, facts, conventions = case.timeline, case.facts, case.conventions
    yield from ((None, stretch) for stretch in timeline.closures)
    if not facts.reviews_are_known:
        return
    # What a bot or a deleted account should do falls to the project.
    is_adopted = facts.author is None or facts.author in facts.bots
    author, drafter = (Side.US, Side.US) if is_adopted else (Side.AUTHOR, Side.NEITHER)
    yield from ((drafter, stretch) for stretch in timeline.drafts)
    yield from ((Side.US, stretch) for stretch in case.clocks.escalations)
    for label in sorted(conventions.hold_labels):
        own = {e.at for e in timeline.of_kind(Event.Kind.LABELED, subject=label) if e.actor == facts.author}
        yield from ((author if each.start.at in own else Side.US, each) for each in timeline.labelled(label))
    with_author = [
        *timeline.labelled(conventions.rfc_label),
        *(Stretch(ask.made, earliest(ask.answer, ask.end)) for ask in case.talk.every_ask),
    ]
    yield from ((author, stretch) for stretch in with_author)
    chores = [*case.checks.failures, *blocking_conflicts(case.talk)]
    yield from ((Side.AUTHOR if facts.author else Side.US, stretch) for stretch in chores)
