"""The project's own clock, and a stale bot's."""

from datetime import timedelta

import pytest

from reviewhub.pulls.models import Staleness, Urgency
from tests.workflow.history import OPENED, REVIEWER, History


def test_only_the_projects_turn_is_owed():
    unreviewed = History().wait(days=85).decide()
    unanswered = History().object(REVIEWER).wait(days=85).decide()

    assert (unreviewed.owed_since, unreviewed.owed_urgency) == (OPENED, Urgency.STALE)
    assert (unanswered.owed_since, unanswered.owed_urgency) == (None, Urgency.ON_TIME)
    assert unanswered.urgency == Urgency.STALE


def test_an_old_chore_of_the_authors_does_not_make_the_project_late():
    history = History(has_conflict=True, conflict_seen_at=OPENED).wait(days=20).approve(REVIEWER)

    outcome = history.wait(days=1).decide()

    assert (outcome.urgency, outcome.owed_urgency) == (Urgency.OVERDUE, Urgency.ON_TIME)


def test_nothing_is_owed_to_a_draft_even_if_its_author_is_gone():
    assert History(author=None, is_draft=True).wait(days=85).decide().owed_since is None


@pytest.mark.parametrize(
    ("idle_days", "facts", "conventions", "expected"),
    [
        (75, {}, {}, Staleness.SAFE),
        (76, {}, {}, Staleness.IDLE),
        (1, {"labels": ["Stale"]}, {}, Staleness.MARKED),
        (1, {"labels": ["stale"]}, {"stale_label": "Inactive"}, Staleness.SAFE),
        (99, {"labels": ["stale", "keep-open"]}, {}, Staleness.SAFE),
        (99, {"labels": ["pinned"]}, {"stale_exempt_labels": ["Pinned"]}, Staleness.SAFE),
        (99, {"is_draft": True}, {}, Staleness.SAFE),
        (1, {}, {"stale_days": 10}, Staleness.SAFE),
        (5, {}, {"stale_days": 10}, Staleness.IDLE),
    ],
)
def test_a_stale_bot_goes_by_activity_and_labels(idle_days, facts, conventions, expected):
    history = History(**facts).wait(days=100)

    outcome = history.having(last_active_at=history.now - timedelta(days=idle_days)).decide(**conventions)

    assert outcome.staleness == expected
