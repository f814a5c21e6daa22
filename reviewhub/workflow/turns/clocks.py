"""Since when a turn has lasted, and how long the project has kept a pull request waiting."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from reviewhub.pulls.models import Event, Urgency
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.checks import Checks
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.conversation import Conversation
from reviewhub.workflow.turns.moments import Moment, Stretch, earliest, merged, time_within

WARNING_DAYS = 14
_WORDS = (Event.Kind.COMMENTED, Event.Kind.ESCALATED, Event.Kind.CLOSED_AS_DUPLICATE)


class Clocks:
    """A clock restarts when the turn changes sides or tiers, and pauses while it is closed or blocked."""

    def __init__(self, talk: Conversation, checks: Checks) -> None:
        self.talk, timeline, conventions = talk, talk.timeline, talk.conventions
        labels = sorted({*conventions.hold_labels, conventions.rfc_label})
        self.holds = [stretch for label in labels for stretch in timeline.labelled(label)]
        self.escalations = [
            Stretch(Moment(each.at), Moment(each.ended_at) if each.ended_at else None)
            for each in talk.facts.escalations
        ]
        self._aside = merged(
            [
                *timeline.drafts,
                *self.holds,
                *(Stretch(ask.made, earliest(ask.answer, ask.end)) for ask in talk.every_ask),
            ]
        )
        self._closures = timeline.closures
        self._pauses = [*timeline.closures, *checks.failures, *blocking_conflicts(talk)]
        returns = [stretch.end for stretch in (*self._aside, *self.escalations) if stretch.end]
        self._last_return = max([timeline.opening, *returns])

    def project_since(self, cause: Moment) -> Moment:
        since = max(cause, self._last_return)
        return replace(since, at=since.at + time_within(self._pauses, since.at))

    def author_since(self, cause: Moment) -> Moment:
        """A second ask, or a draft made after the first, goes on with the clock that runs."""
        running = (stretch.start for stretch in self._aside if stretch.end is None)
        since = max(min([cause, *running]), self.talk.timeline.opening)
        return replace(since, at=since.at + time_within(self._closures, since.at))

    def with_project(self, left: Sequence[Moment]) -> tuple[timedelta, datetime | None]:
        """Time up to the present stay, and when that began. `left` is when chores took it away, if so."""
        opened = self.talk.facts.created_at
        elsewhere = merged([*self._aside, *self._pauses, *(Stretch(moment, None) for moment in left)])
        if not elsewhere:
            return timedelta(), opened
        last = elsewhere[-1]
        until = max((last.end or last.start).at, opened)
        return until - opened - time_within(elsewhere, opened), until if last.end else None

    @property
    def first_response_at(self) -> datetime | None:
        timeline, roster = self.talk.timeline, self.talk.roles
        comments = (e for e in timeline.of_kind(*_WORDS) if not markers.is_only_commands(e.text))
        times = [review.at for review in timeline.reviews if review.person in roster]
        return min([*times, *(event.at for event in comments if event.actor in roster)], default=None)


def blocking_conflicts(talk: Conversation) -> Iterator[Stretch]:
    """Past ones, for as long as they left it with the author alone."""
    finals = [approval.given.at for approval in talk.approvals if approval.is_final]
    blocks_from = talk.facts.created_at if talk.conventions.conflicts_hide else min(finals, default=None)
    for start, end in talk.facts.past_conflicts:
        if blocks_from and end > blocks_from:
            yield Stretch(Moment(max(start, blocks_from)), Moment(end))


def urgency(waited: timedelta, conventions: Conventions) -> Urgency:
    days = {
        Urgency.CLOSING: max(conventions.closure_days - WARNING_DAYS, conventions.stale_days),
        Urgency.STALE: max(conventions.stale_days - WARNING_DAYS, conventions.overdue_days),
        Urgency.OVERDUE: conventions.overdue_days,
        Urgency.DUE: conventions.due_days,
    }
    return next((level for level, least in days.items() if waited.days >= least), Urgency.ON_TIME)
