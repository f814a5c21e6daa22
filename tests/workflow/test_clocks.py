from datetime import timedelta

import pytest

from reviewhub.pulls.models import Event, PullRequest, Urgency
from tests.workflow.history import AUTHOR, BOT, COMMITTER, OPENED, OTHER_REVIEWER, OUTSIDER, REVIEWER, History

HOUR = timedelta(hours=1)

RETURNS = {
    "out of draft": lambda h: h.event(Event.Kind.UNDRAFTED, AUTHOR),
    "WIP leaves the title": lambda h: h.retitle("WIP: x").retitle("x"),
    "a hold is lifted": lambda h: h.label(COMMITTER, "hold").unlabel(COMMITTER, "hold"),
    "a design question is settled": lambda h: h.escalate(COMMITTER).settle(),
    "an objection is dismissed": lambda h: h.object(REVIEWER).have_dismissed(REVIEWER),
    "an approval is dismissed": lambda h: h.approve(REVIEWER).have_dismissed(REVIEWER),
    "a second round": lambda h: h.object(REVIEWER).edit().ask(OTHER_REVIEWER).say(AUTHOR),
    "up a tier": lambda h: h.assign(REVIEWER).approve(REVIEWER),
}


@pytest.mark.parametrize("happen", RETURNS.values(), ids=RETURNS)
def test_a_clock_restarts_when_the_turn_changes_sides_or_tiers(happen):
    history = happen(History().wait(days=20))

    assert history.since == history.now


def test_nothing_else_restarts_it():
    history = History().object(REVIEWER).edit()
    answered_at = history.now

    history.say(AUTHOR, "Any news?").edit().label(OUTSIDER, "milestone").retitle("Better").say(BOT)
    history.hand_over(REVIEWER, OTHER_REVIEWER)

    assert history.since == answered_at


def test_a_second_ask_leaves_the_authors_clock_running():
    history = History().ask(REVIEWER)
    asked_at = history.now

    assert history.object(OTHER_REVIEWER).since == asked_at


@pytest.mark.parametrize(
    "pause",
    [
        lambda h: h.event(Event.Kind.CLOSED, AUTHOR).wait(days=30).event(Event.Kind.REOPENED, AUTHOR),
        lambda h: h.check("failed").wait(days=30).check("passed"),
        lambda h: h.check("failed").wait(days=30).edit(),
    ],
    ids=["closed", "red until a re-run", "red until a push"],
)
def test_it_pauses_while_closed_or_red(pause):
    history = pause(History().wait(days=2))

    assert history.now - history.since == timedelta(days=2) + HOUR


def test_time_with_the_project_adds_up_its_stays():
    history = History().wait(days=2).object(REVIEWER)
    with_author = history.wait(days=10).decide()
    back = history.edit().decide()
    returned_at = history.now
    merged = history.wait(days=1).having(state=PullRequest.State.MERGED, closed_at=history.now).decide()

    first_stay = timedelta(days=2) + HOUR
    assert (with_author.with_project_before, with_author.with_project_since) == (first_stay, None)
    assert (back.with_project_before, back.with_project_since) == (first_stay, returned_at)
    assert (merged.with_project_before, merged.with_project_since) == (first_stay + timedelta(days=1), None)


def test_the_first_response_is_the_rosters():
    history = (
        History().say(AUTHOR).approve(OUTSIDER).say(REVIEWER, "/ci run").say(REVIEWER).approve(COMMITTER)
    )

    assert history.decide().first_response_at == OPENED + 4 * HOUR


def test_urgency_grows_with_the_wait_but_not_for_a_draft():
    levels = [History().wait(days=days).decide().urgency for days in (2, 3, 7, 75, 76, 106)]

    assert levels == [Urgency(level) for level in (0, 1, 2, 2, 3, 4)]
    assert History(is_draft=True).wait(days=200).decide().urgency == Urgency.ON_TIME


def test_a_design_question_is_a_response():
    history = History().event(Event.Kind.ESCALATED, REVIEWER, text="Why?")

    assert history.decide().first_response_at == history.now


def test_approving_again_keeps_the_committers_clock():
    history = History().approve(REVIEWER)
    approved_at = history.now

    assert history.wait(days=10).approve(REVIEWER, is_hand_off=True).since == approved_at
    assert history.edit().approve(REVIEWER).since == history.now


def test_a_conflict_after_the_final_approval_is_not_the_approvers_wait():
    history = History().approve(COMMITTER).wait(hours=1)
    history.having(past_conflicts=[(history.now, history.wait(days=20).now)])

    assert history.now - history.since == HOUR
