"""What the turn rules conclude about the past: sides by day, and the two timed waits."""

from datetime import timedelta
from itertools import pairwise

import pytest
from hypothesis import given

from reviewhub.pulls.models import Event, PullRequest, Stage, Stopwatch
from tests.workflow.history import AUTHOR, BOT, COMMITTER, OPENED, OTHER_REVIEWER, OUTSIDER, REVIEWER, History
from tests.workflow.test_turn_properties import STEPS, history_of

Kind, Goal = Event.Kind, Stopwatch.Goal


def sides(history):
    """Each side, with the days from the opening on which it began and ended."""
    first = OPENED.date()
    days = history.decide().days
    return [(d.side, (d.since - first).days, d.until and (d.until - first).days) for d in days]


def timing(history, goal):
    return next((each for each in history.decide().timings if each.goal == goal), None)


def hours(history, goal):
    if (found := timing(history, goal)) is None:
        return None
    running = history.now - found.running_since if found.running_since else timedelta()
    return found.result, (found.seconds + running.total_seconds()) / 3600


def ended(history, state=PullRequest.State.MERGED):
    return history.having(state=state, closed_at=history.wait(hours=1).now)


def test_sides_are_replayed_day_by_day():
    history = History().wait(days=1).event(Kind.UNDRAFTED, AUTHOR).wait(days=2).object(REVIEWER)
    history.wait(days=1).edit().wait(days=1).check("failed").wait(days=2).check("passed").wait(days=1)

    assert sides(ended(history)) == [
        ("neither", 0, 1),
        ("us", 1, 3),
        ("author", 3, 4),
        ("us", 4, 5),
        ("author", 5, 7),
        ("us", 7, 8),
    ]


def test_only_the_end_of_a_day_counts_and_closed_days_have_no_side():
    history = History().object(REVIEWER).say(AUTHOR).wait(days=1).event(Kind.CLOSED, AUTHOR)

    assert sides(history.wait(days=2).event(Kind.REOPENED, AUTHOR)) == [("us", 0, 1), ("us", 3, None)]
    assert sides(ended(History())) == []


def test_a_turn_that_the_replay_cannot_explain_starts_at_its_cause():
    merging_itself = History(merges_itself=True).wait(days=2).approve(COMMITTER).wait(days=3)
    handed_over = History().object(REVIEWER).wait(days=2).hand_over(REVIEWER, COMMITTER).wait(days=3)

    assert sides(merging_itself) == [("us", 0, 2), ("neither", 2, None)]
    assert sides(handed_over) == [("author", 0, 2), ("us", 2, None)]


def test_without_its_reviews_nothing_is_known():
    outcome = History(reviews_are_known=False).decide()

    assert ([days.side for days in outcome.days], outcome.timings) == (["unknown"], [])


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (History().say(OUTSIDER).say(BOT).say(AUTHOR).say(REVIEWER).ask(COMMITTER), ("reached", 4)),
        (History().say(REVIEWER, "/retest").wait(hours=9), ("waiting", 10)),
        (History().wait(days=9).event(Kind.UNDRAFTED, AUTHOR).wait(hours=2).ask(REVIEWER), ("reached", 3)),
        (History().event(Kind.DRAFTED, AUTHOR).having(is_draft=True).wait(days=9), ("waiting", 1)),
        (
            History().event(Kind.CLOSED, AUTHOR).wait(days=9).event(Kind.REOPENED, AUTHOR).ask(REVIEWER),
            ("reached", 2),
        ),
        (ended(History().wait(hours=4), PullRequest.State.CLOSED).say(REVIEWER), ("dropped", 5)),
        (History(is_draft=True).wait(days=9), None),
        (History().ask(REVIEWER).event(Kind.UNDRAFTED, AUTHOR), None),
        (History(author=BOT, bots={BOT}).approve(REVIEWER), None),
    ],
    ids=[
        "roster",
        "command",
        "from-draft",
        "to-draft",
        "reopened",
        "closed",
        "draft",
        "answered-as-draft",
        "bot",
    ],
)
def test_the_wait_for_a_response(history, expected):
    assert hours(history, Goal.RESPONSE) == expected


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (ended(History().wait(days=1).approve(REVIEWER).approve(COMMITTER)), ("reached", 2)),
        (ended(History().approve(COMMITTER, is_hand_off=True)), ("reached", 1)),
        (History().approve(REVIEWER).object(COMMITTER).wait(hours=5), ("waiting", 6)),
        (ended(History().approve(REVIEWER), PullRequest.State.CLOSED), ("dropped", 1)),
        (
            History().approve(REVIEWER).wait(days=1).event(Kind.UNDRAFTED, AUTHOR).wait(hours=2),
            ("waiting", 2),
        ),
        (History().object(OTHER_REVIEWER).approve(REVIEWER).wait(days=1), None),
        (History().approve(REVIEWER).edit().event(Kind.UNDRAFTED, AUTHOR), None),
        (ended(History().approve(COMMITTER).approve(REVIEWER)), None),
        (ended(History().approve(OUTSIDER)).approve(REVIEWER), None),
    ],
    ids=[
        "merged",
        "hand-off",
        "fell-back",
        "closed",
        "as-draft",
        "objected",
        "outdated",
        "committer-first",
        "too-late",
    ],
)
def test_the_wait_for_a_merge(history, expected):
    assert hours(history, Goal.MERGE) == expected


def ready():
    return History().object(REVIEWER).edit().approve(REVIEWER)


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (ready().approve(COMMITTER), "none"),
        (ready().rebase(nearby_changed=True), "none"),
        (ready().ask(COMMITTER).approve(COMMITTER).say(AUTHOR), "none"),
        (ready().edit(), "more"),
        (ready().ask(COMMITTER).say(AUTHOR).approve(COMMITTER), "more"),
        (ready().object(COMMITTER).approve(COMMITTER), "more"),
        (ready().event(Kind.SENT_BACK, COMMITTER), "more"),
        (ready().having(diffs={}), "none"),
        (ready().rebase().having(diffs={}), "unknown"),
        (ready().object(COMMITTER).edit().having(diffs={}), "more"),
    ],
)
def test_what_counts_as_a_further_round(history, expected):
    assert timing(ended(history), Goal.MERGE).rounds == expected


@given(STEPS)
def test_the_past_agrees_with_the_present(steps):
    history = history_of(steps)
    outcome = history.decide()

    assert outcome.days[-1].until is None
    assert all(a.since < a.until <= b.since for a, b in pairwise(outcome.days))
    assert all(0 <= each.seconds <= (history.now - OPENED).total_seconds() for each in outcome.timings)
    assert outcome.stage != Stage.READY_FOR_COMMITTER or timing(history, Goal.MERGE)
