from dataclasses import fields, replace
from datetime import timedelta

import pytest

from reviewers.models import Role
from reviewhub.analysis.standards.schema import WorkflowSpec
from reviewhub.pulls.models import Assignment, Event, Pool, PullRequest, Stage, Task
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.conventions import Conventions
from reviewhub.workflow.turns.facts import Team
from tests.workflow.history import (
    APPROVED,
    AUTHOR,
    BACK_WITH_COMMITTER,
    BACK_WITH_REVIEWER,
    BOT,
    COMMITTER,
    NEEDS_REVIEWER,
    OPENED,
    OTHER_COMMITTER,
    OTHER_REVIEWER,
    OUTSIDER,
    READY,
    REVIEWER,
    ROLES,
    WITH_AUTHOR,
    History,
)

CLAIM = Assignment.Kind.CLAIM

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
    "objection, then a command by mention": (
        History().object(REVIEWER).say(AUTHOR, "@Mergifyio rebase"),
        WITH_AUTHOR,
    ),
    "objection, then the author assigns themselves": (
        History().object(REVIEWER).event(Event.Kind.ASSIGNED, AUTHOR, person=AUTHOR),
        WITH_AUTHOR,
    ),
    "objection, then two rebases, one never read": (
        History().object(REVIEWER).event(Event.Kind.PUSHED, AUTHOR, head="unread").rebase(),
        WITH_AUTHOR,
    ),
    "asked again, then a question": (History().approve(REVIEWER).assign(REVIEWER).ask(REVIEWER), WITH_AUTHOR),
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
    # Design questions
    "escalated": (History().approve(REVIEWER).escalate(COMMITTER), (Stage.ON_HOLD, [COMMITTER])),
    "escalated to a SIG": (History().escalate(REVIEWER, COMMITTER), (Stage.ON_HOLD, [REVIEWER, COMMITTER])),
    "escalated to one who left": (History().escalate(OUTSIDER), (Stage.ON_HOLD, [Pool.COMMITTERS])),
    "escalated, then silence": (
        History().escalate(COMMITTER).wait(days=7),
        (Stage.ON_HOLD, [COMMITTER, Pool.COMMITTERS]),
    ),
    "question settled": (History().approve(REVIEWER).escalate(COMMITTER).settle(), READY),
    # Hand-overs
    "handed to a colleague": (
        History().assign(REVIEWER).hand_over(REVIEWER, OTHER_REVIEWER),
        (Stage.IN_REVIEW, [OTHER_REVIEWER]),
    ),
    "handed to a pool": (
        History().object(REVIEWER).edit().hand_over(REVIEWER, "committers"),
        (Stage.RE_REVIEW, [Pool.COMMITTERS]),
    ),
    "handed on, then a verdict": (History().hand_over(AUTHOR, COMMITTER).approve(REVIEWER), READY),
    "handed on, then a ping": (
        History().hand_over(AUTHOR, COMMITTER).say(AUTHOR),
        (Stage.NEEDS_REVIEWER, [COMMITTER]),
    ),
    "handed on by an outsider": (History().hand_over(OUTSIDER, REVIEWER), NEEDS_REVIEWER),
    "handed to one who left": (History().hand_over(REVIEWER, OUTSIDER), NEEDS_REVIEWER),
    "handed to the author": (History().object(REVIEWER).say(AUTHOR).hand_over(REVIEWER, AUTHOR), WITH_AUTHOR),
    "handed to the author, who answers": (History().hand_over(REVIEWER, AUTHOR).edit(), BACK_WITH_REVIEWER),
    "handed back by the author": (History().object(REVIEWER).hand_over(AUTHOR), BACK_WITH_REVIEWER),
    "taken back by the author": (
        History().object(REVIEWER).say(AUTHOR, "Will fix tomorrow").hand_over(AUTHOR, AUTHOR),
        (Stage.RE_REVIEW, [AUTHOR]),
    ),
    "taken back, then fixed": (
        History().object(REVIEWER).say(AUTHOR).hand_over(AUTHOR, AUTHOR).edit(),
        BACK_WITH_REVIEWER,
    ),
    "handed to a pool, and claimed": (
        History().assign(REVIEWER).hand_over(REVIEWER, "reviewers").assign(OTHER_REVIEWER, CLAIM),
        (Stage.IN_REVIEW, [OTHER_REVIEWER]),
    ),
    "handed on, then silence": (
        History().wait(days=30).hand_over(AUTHOR, REVIEWER).wait(days=7),
        (Stage.NEEDS_REVIEWER, [REVIEWER, Pool.REVIEWERS]),
    ),
    "a question is not handed away": (
        History().escalate(COMMITTER).hand_over(AUTHOR, REVIEWER),
        (Stage.ON_HOLD, [COMMITTER, REVIEWER]),
    ),
    "but its decider can pass it on": (
        History().escalate(COMMITTER).hand_over(COMMITTER, OTHER_COMMITTER),
        (Stage.ON_HOLD, [OTHER_COMMITTER]),
    ),
    # Marks that come off
    "action label removed": (
        History().label(REVIEWER, "action-required").unlabel(REVIEWER, "action-required"),
        NEEDS_REVIEWER,
    ),
    "objection, then WIP leaves the title": (
        History(title="[WIP] x").object(REVIEWER).retitle("x"),
        BACK_WITH_REVIEWER,
    ),
    "reopened after a claim": (
        History()
        .assign(REVIEWER, Assignment.Kind.CLAIM)
        .event(Event.Kind.CLOSED, AUTHOR)
        .event(Event.Kind.REOPENED, AUTHOR),
        NEEDS_REVIEWER,
    ),
    # Who stands in
    "silent objector, and a committer claims": (
        History().object(REVIEWER).edit().wait(days=8).assign(COMMITTER, CLAIM),
        (Stage.RE_REVIEW, [REVIEWER, COMMITTER]),
    ),
    "silent approver": (
        History().approve(COMMITTER).wait(days=7),
        (Stage.APPROVED, [COMMITTER, Pool.COMMITTERS]),
    ),
    "auto-merge that GitHub blocks": (
        History(merges_itself=True, github_gate="changes_requested").object(REVIEWER).approve(COMMITTER),
        APPROVED,
    ),
    "sponsored bot": (History(author=BOT, bots={BOT}, sponsor=AUTHOR).object(REVIEWER), WITH_AUTHOR),
    "sponsor answers": (
        History(author=BOT, bots={BOT}, sponsor=AUTHOR).object(REVIEWER).say(AUTHOR),
        BACK_WITH_REVIEWER,
    ),
    "bot author chatters": (
        History(author=BOT, bots={BOT}, sponsor=AUTHOR).object(REVIEWER).say(BOT),
        WITH_AUTHOR,
    ),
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


def test_a_push_changes_nothing_until_it_is_compared_but_holds_the_merge():
    history = History().edit().approve(COMMITTER)
    history.having(is_reading_head=True, head="new")
    history.event(Event.Kind.PUSHED, AUTHOR, head="new")

    assert history.decide().stage == Stage.APPROVED
    assert history.tasks() == [(COMMITTER, Task.UNBLOCK)]
    assert history.having(is_reading_head=False).turn() == BACK_WITH_COMMITTER


@pytest.mark.parametrize(
    ("areas", "limits", "first_look", "final_look"),
    [
        ({COMMITTER: {1}, OTHER_COMMITTER: {2}}, {}, COMMITTER, COMMITTER),
        ({COMMITTER: {1}, REVIEWER: {1}}, {}, Pool.REVIEWERS, COMMITTER),
        ({COMMITTER: {1}}, {"away": {COMMITTER}}, Pool.REVIEWERS, Pool.COMMITTERS),
        ({COMMITTER: {1}}, {"unwilling": {COMMITTER}}, Pool.REVIEWERS, Pool.COMMITTERS),
    ],
)
def test_the_committers_of_its_area_are_named(areas, limits, first_look, final_look):
    team, history = Team(ROLES, areas=areas, **limits), History(areas={1})

    assert history.turn(team) == (Stage.NEEDS_REVIEWER, [first_look])
    assert history.approve(REVIEWER).turn(team) == (Stage.READY_FOR_COMMITTER, [final_look])


def test_an_approval_that_github_dismissed_over_a_rebase_is_asked_for_again():
    def dismissed_after(push):
        return push(History().approve(REVIEWER)).have_dismissed(REVIEWER, AUTHOR, is_by_push=True)

    assert dismissed_after(History.rebase).tasks() == [
        (Pool.REVIEWERS, Task.REVIEW),
        (REVIEWER, Task.CONFIRM),
    ]
    assert dismissed_after(History.edit).turn() == NEEDS_REVIEWER


def test_such_a_dismissal_brings_back_nothing_against_the_author():
    histories = {
        REVIEWER: History().approve(REVIEWER).ask(REVIEWER),
        COMMITTER: History().object(REVIEWER).approve(COMMITTER),
    }

    for person, history in histories.items():
        assert (person, Task.CONFIRM) in history.rebase().have_dismissed(
            person, AUTHOR, is_by_push=True
        ).tasks()


def test_a_project_may_decide_otherwise():
    edited, conflicting = History().approve(REVIEWER).edit(), History(has_conflict=True)

    assert edited.turn(edits_outdate_approvals=False) == READY
    assert "the code has changed" in edited.decide(edits_outdate_approvals=False).waits[0].reason
    assert History().object(REVIEWER).edit().turn(pushes_answer=False) == WITH_AUTHOR
    assert conflicting.turn(conflicts_hide=True) == (Stage.NEEDS_REVIEWER, [AUTHOR])


def test_the_standards_can_set_every_convention():
    assert {field.name for field in fields(Conventions)} == set(WorkflowSpec.model_fields)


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


@pytest.mark.parametrize(
    ("text", "is_mention"),
    [
        ("@Ada, what do you think?", True),
        ("cc (@ada)", True),
        ("@ada-bot and @adam", False),
        ("me@ada.org, `@ada`, @ada/team", False),
        ("> @ada said so", False),
    ],
)
def test_mentions(text, is_mention):
    assert markers.mentions(text, "ada") == is_mention
