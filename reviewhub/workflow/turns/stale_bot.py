"""What a stale bot will do. It goes by the last activity of any kind and by its label, never by turns."""

from datetime import datetime, timedelta

from reviewhub.pulls.models import Staleness
from reviewhub.workflow.turns.clocks import WARNING_DAYS
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.situation import Situation


def staleness(case: Situation) -> Staleness:
    facts, conventions, labels = case.facts, case.conventions, case.timeline.labels
    if facts.is_draft or not conventions.stale_exempt_labels.isdisjoint(labels):
        return Staleness.SAFE
    if conventions.stale_label in labels:
        return Staleness.MARKED
    idle = case.now - (facts.last_active_at or facts.created_at)
    # A short limit must not warn of a pull request that was active today.
    warns_after = max(conventions.stale_days - WARNING_DAYS, conventions.stale_days / 2)
    return Staleness.IDLE if idle >= timedelta(days=warns_after) else Staleness.SAFE


def days_to_close(state: Staleness, conventions: Conventions) -> int:
    """From the last activity. The bot's own mark counts as activity."""
    if state == Staleness.MARKED:
        return max(conventions.closure_days - conventions.stale_days, 0)
    return conventions.closure_days


def closes_at(last_active_at: datetime, state: Staleness, conventions: Conventions) -> datetime:
    return last_active_at + timedelta(days=days_to_close(state, conventions))
