"""Faults that users of other review tools have reported. Those about real pushes are in test_pushes."""

from datetime import timedelta

import pytest

from reviewhub.pulls.models import Ci, Event, Pool, PullRequest, Stage, Stance, Task, Urgency
from tests.workflow.history import (
    AUTHOR,
    BACK_WITH_REVIEWER,
    BOT,
    COMMITTER,
    NEEDS_REVIEWER,
    OPENED,
    OTHER_REVIEWER,
    OUTSIDER,
    READY,
    REVIEWER,
    WITH_AUTHOR,
    History,
)


def test_a_merged_pull_request_is_nobodys_turn():
    history = History().assign(REVIEWER).object(OTHER_REVIEWER).having(state=PullRequest.State.MERGED)

    assert history.turn() == (Stage.MERGED, [])


def test_a_fix_pushed_with_no_command_returns_it():
    history = History().object(REVIEWER).wait(days=1).edit()

    assert (history.turn(), history.since) == (BACK_WITH_REVIEWER, history.now)


def test_the_turn_says_what_happened_and_points_at_it():
    history = History().object(REVIEWER).object(OTHER_REVIEWER).say(OUTSIDER).say(AUTHOR).approve(REVIEWER)

    (wait,) = history.decide().waits

    assert (wait.who, wait.reason) == (OTHER_REVIEWER, "The author replied; the code is unchanged")
    assert wait.evidence == history.facts.events[-1].event_id


def test_leaving_draft_gives_one_stage():
    history = History().object(REVIEWER).event(Event.Kind.DRAFTED, AUTHOR).event(Event.Kind.UNDRAFTED, AUTHOR)

    assert history.turn() == BACK_WITH_REVIEWER


def test_bots_give_no_feedback():
    history = History(bots={BOT}).object(BOT).say(BOT).wait(days=9)

    assert (history.turn(), history.since) == (NEEDS_REVIEWER, OPENED)
    assert history.decide().first_response_at is None


def test_a_question_goes_back_with_an_explanation_but_not_with_a_command():
    history = History().ask(REVIEWER)

    assert history.say(AUTHOR, "/ci run").turn() == WITH_AUTHOR
    assert history.say(AUTHOR, "Because the cache is cold.").turn() == BACK_WITH_REVIEWER


@pytest.mark.parametrize("title", ["(WIP) cache", "[Core][WIP] cache", "[WIP/RFC] cache"])
def test_unfinished_work_is_marked_in_many_ways(title):
    assert History(title=title).decide().stage == Stage.DRAFT
    assert History(title="[Bugfix] wipe cache").turn() == NEEDS_REVIEWER


def test_a_later_comment_hides_no_verdict():
    assert History().object(REVIEWER).ask(REVIEWER).turn() == WITH_AUTHOR
    assert History().approve(REVIEWER).ask(REVIEWER).turn() == READY


def test_dismissing_an_objection_revives_no_approval():
    history = History().approve(REVIEWER).object(REVIEWER).have_dismissed(REVIEWER, by=COMMITTER)

    assert history.turn() == NEEDS_REVIEWER


def test_a_reviewer_without_write_access_calls_a_committer_and_an_outsider_does_not():
    by_outsider = History(github_gate=PullRequest.Gate.WAITING).approve(OUTSIDER)

    assert by_outsider.turn() == NEEDS_REVIEWER
    assert [each.kind for each in by_outsider.decide().positions] == [Stance.Kind.COMMUNITY_APPROVAL]
    assert History(github_gate=PullRequest.Gate.WAITING).approve(REVIEWER).turn() == READY


def test_a_cancelled_run_is_no_failure():
    history = History().check("cancelled")

    assert (history.decide().ci, history.turn()) == (Ci.NOT_RUN, NEEDS_REVIEWER)
    assert history.check("cancelled").check("passed").decide().ci == Ci.PASSED


def test_a_shut_permission_gate_is_not_the_authors_fault():
    history = History().check("failed", "pre-run-check")

    assert (history.decide().ci, history.turn()) == (Ci.NEEDS_PERMISSION, NEEDS_REVIEWER)


def test_a_conflict_is_a_chore_once_it_is_certain():
    history = History().approve(REVIEWER)

    assert history.having(has_conflict=None).turn() == READY
    assert history.having(has_conflict=True).turn() == (Stage.READY_FOR_COMMITTER, [Pool.COMMITTERS, AUTHOR])


def test_deleted_accounts_count_for_nothing():
    assert History().approve(None).turn() == NEEDS_REVIEWER
    assert History(author=None, has_conflict=True).tasks() == [(Pool.REVIEWERS, Task.ADOPT)]


def test_a_milestone_and_a_ping_make_nothing_fresh():
    history = History().assign(REVIEWER).wait(days=20).label(COMMITTER, "v2").say(AUTHOR, "Any news?")

    assert history.now - history.since > timedelta(days=20)
    assert history.decide().urgency == Urgency.OVERDUE
