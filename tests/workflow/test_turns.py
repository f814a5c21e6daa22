from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewers.models import Role
from reviewhub.pulls.models import Assignment, Event, Pool, PullRequest, Stage
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.facts import Team
from tests.workflow.history import (
    AUTHOR,
    COMMITTER,
    OPENED,
    OTHER_COMMITTER,
    OTHER_REVIEWER,
    OUTSIDER,
    REVIEWER,
    ROLES,
    History,
)

NEEDS_REVIEWER = (Stage.NEEDS_REVIEWER, [Pool.REVIEWERS])
WITH_AUTHOR = (Stage.WAITING_ON_AUTHOR, [AUTHOR])
BACK_WITH_REVIEWER = (Stage.RE_REVIEW, [REVIEWER])
BACK_WITH_COMMITTER = (Stage.RE_REVIEW, [COMMITTER])
READY = (Stage.READY_FOR_COMMITTER, [Pool.COMMITTERS])
APPROVED = (Stage.APPROVED, [COMMITTER])

CASES = {
    "untouched": (History(), NEEDS_REVIEWER),
    "merged": (History(state=PullRequest.State.MERGED).assign(REVIEWER), (Stage.MERGED, [])),
    "reviews never fetched": (History(reviews_are_known=False), (Stage.UNKNOWN, [])),
    "approved draft": (History(is_draft=True).approve(COMMITTER), (Stage.DRAFT, [AUTHOR])),
    "draft by label": (History().label(AUTHOR, "WIP"), (Stage.DRAFT, [AUTHOR])),
    "hold label": (History().label(COMMITTER, "do-not-merge"), (Stage.ON_HOLD, [COMMITTER])),
    "needs an RFC": (History().label(COMMITTER, "rfc-required"), (Stage.ON_HOLD, [AUTHOR])),
    "open dependency": (History(open_dependencies=[7]), (Stage.ON_HOLD, [])),
    "assigned": (History().assign(REVIEWER), (Stage.IN_REVIEW, [REVIEWER])),
    "outsider assigned": (History().assign(OUTSIDER), NEEDS_REVIEWER),
    "code owner requested": (History().assign(REVIEWER, Assignment.Kind.CODE_OWNER), NEEDS_REVIEWER),
    # Asks and answers
    "objection": (History().object(REVIEWER), WITH_AUTHOR),
    "objection, then a fix": (History().object(REVIEWER).edit(), BACK_WITH_REVIEWER),
    "objection, then a reply": (History().object(REVIEWER).say(AUTHOR), BACK_WITH_REVIEWER),
    "objection, then a rebase": (History().object(REVIEWER).rebase(), WITH_AUTHOR),
    "objection, then a bot command": (History().object(REVIEWER).say(AUTHOR, "/ci run"), WITH_AUTHOR),
    "objection, then another's push": (History().object(REVIEWER).edit(COMMITTER), WITH_AUTHOR),
    "objection, then out of draft": (
        History().object(REVIEWER).event(Event.Kind.UNDRAFTED, AUTHOR),
        BACK_WITH_REVIEWER,
    ),
    "objection, then a comment": (History().object(REVIEWER).ask(REVIEWER), WITH_AUTHOR),
    "question": (History().ask(REVIEWER), WITH_AUTHOR),
    "question, answered": (History().ask(REVIEWER).say(AUTHOR), BACK_WITH_REVIEWER),
    "question, then an approval": (History().ask(REVIEWER).approve(OTHER_REVIEWER), READY),
    "reply in a thread": (History().ask(REVIEWER, has_content=False), NEEDS_REVIEWER),
    "plain comment": (History().say(REVIEWER, "cc someone"), NEEDS_REVIEWER),
    "action label": (History().label(REVIEWER, "action-required"), WITH_AUTHOR),
    "one of two objectors relents": (
        History().object(OTHER_REVIEWER).object(REVIEWER).say(AUTHOR).approve(OTHER_REVIEWER),
        BACK_WITH_REVIEWER,
    ),
    # Approvals
    "reviewer approves": (History().approve(REVIEWER), READY),
    "committer approves": (History().approve(COMMITTER), APPROVED),
    "committer hands off": (History().approve(COMMITTER, is_hand_off=True), READY),
    "committer claims": (
        History().approve(REVIEWER).assign(COMMITTER, Assignment.Kind.CLAIM),
        (Stage.READY_FOR_COMMITTER, [COMMITTER]),
    ),
    "outsider approves": (History().approve(OUTSIDER), NEEDS_REVIEWER),
    "outsider objects": (History().object(OUTSIDER), NEEDS_REVIEWER),
    "deleted account approves": (History().approve(None), NEEDS_REVIEWER),
    "approval, then a comment": (History().approve(REVIEWER).ask(REVIEWER), READY),
    "approval, then a rebase": (History().approve(REVIEWER).rebase(OUTSIDER), READY),
    "approval, then new code": (History().approve(REVIEWER).edit(), BACK_WITH_REVIEWER),
    "approval, then asked again": (History().approve(REVIEWER).assign(REVIEWER), BACK_WITH_REVIEWER),
    "final approval, then new code": (History().approve(COMMITTER).edit(), BACK_WITH_COMMITTER),
    "dismissal revives nothing": (History().approve(REVIEWER).have_dismissed(REVIEWER), NEEDS_REVIEWER),
    "reviewers disagree": (History().object(REVIEWER).approve(OTHER_REVIEWER), WITH_AUTHOR),
    "committer overrules a reviewer": (History().object(REVIEWER).approve(COMMITTER), APPROVED),
    "hand-off overrules nobody": (
        History().object(REVIEWER).approve(COMMITTER, is_hand_off=True),
        WITH_AUTHOR,
    ),
    "nobody overrules a committer": (History().object(OTHER_COMMITTER).approve(COMMITTER), WITH_AUTHOR),
    "objection after final approval": (History().approve(COMMITTER).object(REVIEWER), WITH_AUTHOR),
    "committer sends it back": (History().approve(REVIEWER).object(COMMITTER).edit(), BACK_WITH_COMMITTER),
    # Who stands in
    "deleted author": (History(author=None).object(REVIEWER), (Stage.WAITING_ON_AUTHOR, [Pool.REVIEWERS])),
    "bot author": (History(bots={AUTHOR}).object(REVIEWER), (Stage.WAITING_ON_AUTHOR, [Pool.REVIEWERS])),
    "silent reviewer": (
        History().assign(REVIEWER).wait(days=7),
        (Stage.IN_REVIEW, [REVIEWER, Pool.REVIEWERS]),
    ),
    "old but newly assigned": (History().wait(days=30).assign(REVIEWER), (Stage.IN_REVIEW, [REVIEWER])),
    "silent objector": (
        History().object(REVIEWER).edit().wait(days=7),
        (Stage.RE_REVIEW, [REVIEWER, Pool.COMMITTERS]),
    ),
    "conflict": (
        History(has_conflict=True).approve(REVIEWER),
        (Stage.READY_FOR_COMMITTER, [Pool.COMMITTERS, AUTHOR]),
    ),
    "conflict after final approval": (
        History(has_conflict=True).approve(COMMITTER),
        (Stage.APPROVED, [AUTHOR]),
    ),
}


@pytest.mark.parametrize(("history", "expected"), CASES.values(), ids=CASES)
def test_stage_and_turn(history, expected):
    assert history.turn() == expected


def test_a_committer_cannot_approve_their_own_but_merges_it():
    team = Team(ROLES | {AUTHOR: Role.COMMITTER})

    assert History().approve(AUTHOR).turn(team) == NEEDS_REVIEWER
    assert History().approve(COMMITTER).turn(team) == (Stage.APPROVED, [AUTHOR])


def test_the_pool_is_offered_what_waits_for_someone_away():
    turn = History().assign(REVIEWER).turn(Team(ROLES, away={REVIEWER}))

    assert turn == (Stage.IN_REVIEW, [REVIEWER, Pool.REVIEWERS])


def test_a_push_that_cannot_be_compared_outdates_an_approval_and_says_so():
    history = History().approve(REVIEWER).rebase()
    history.facts = replace(history.facts, diffs={})

    assert history.turn() == BACK_WITH_REVIEWER
    assert "could not be compared" in history.decide().waits[0].reason


def test_an_approval_over_changed_surroundings_holds_with_a_flag():
    history = History().approve(REVIEWER).rebase(nearby_changed=True)

    assert history.turn() == READY
    assert "nearby code" in history.decide().waits[0].reason


def test_pings_and_further_pushes_do_not_restart_the_clock():
    history = History().object(REVIEWER).edit()
    answered_at = history.now

    history.say(AUTHOR, "Any news?").edit().label(OUTSIDER, "milestone")

    assert history.decide().waits[0].since == answered_at


def test_time_as_a_draft_is_nobodys_wait():
    history = History().wait(days=20).event(Event.Kind.UNDRAFTED, AUTHOR)

    assert history.decide().waits[0].since == history.now


def test_a_commit_dated_before_the_objection_still_answers_it():
    history = History().object(REVIEWER).edit(at=OPENED + timedelta(minutes=1), time_is_estimate=True)

    assert history.turn() == BACK_WITH_REVIEWER
    assert history.decide().waits[0].is_estimate


@pytest.mark.parametrize(
    ("title", "is_draft"),
    [
        *(
            (title, True)
            for title in ("(WIP) x", "[Core][WIP] x", "[WIP/RFC] x", "WIP: x", "[DNM] x", "[a] wip x")
        ),
        *((title, False) for title in ("[Bugfix] wipe cache", "Remove the [WIP] tag", "Draft model support")),
    ],
)
def test_titles_that_mark_a_draft(title, is_draft):
    assert (History(title=title).decide().stage == Stage.DRAFT) == is_draft


def test_declared_dependencies():
    assert markers.declared_dependencies("Fixes #1. Depends on #2, #3 and #4. See #5") == {2, 3, 4}


STEPS = st.tuples(
    st.sampled_from(["approve", "object", "ask", "have_dismissed", "say", "assign", "edit", "rebase"]),
    st.sampled_from([AUTHOR, REVIEWER, OTHER_REVIEWER, COMMITTER, OUTSIDER]),
    st.booleans(),
)


@given(st.lists(STEPS, max_size=12), st.randoms(use_true_random=False))
def test_the_order_in_which_facts_arrive_changes_nothing(steps, random):
    history = History()
    for step, person, is_simultaneous in steps:
        getattr(history.wait(hours=-is_simultaneous), step)(person)
    expected = history.decide()

    lists = {name: getattr(history.facts, name) for name in ("reviews", "events", "assignments")}
    history.facts = replace(history.facts, **{name: random.sample(f, len(f)) for name, f in lists.items()})

    assert history.decide() == expected
    assert expected.waits
