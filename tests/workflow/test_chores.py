import pytest

from reviewers.models import Role
from reviewhub.pulls.models import Ci, Pool, Stage, Task
from reviewhub.workflow.turns.facts import OwnerRule, Team
from tests.workflow.history import AUTHOR, COMMITTER, OTHER_COMMITTER, OUTSIDER, REVIEWER, ROLES, History

FINAL_LOOK = (Pool.COMMITTERS, Task.FINAL_LOOK)
MERGE, UNBLOCK = (COMMITTER, Task.MERGE), (COMMITTER, Task.UNBLOCK)
FIX_CI, REBASE = (AUTHOR, Task.FIX_CI), (AUTHOR, Task.REBASE)

# What happens, the state of CI, the turn after a reviewer's approval, and after a committer's.
CHORES = {
    "green": (lambda h: h.check("passed"), Ci.PASSED, [FINAL_LOOK], [MERGE]),
    "no CI at all": (lambda h: h, None, [FINAL_LOOK], [MERGE]),
    "CI not read yet": (lambda h: h.having(has_ci=True), None, [FINAL_LOOK], [UNBLOCK]),
    "auto-merge": (lambda h: h.check("passed").having(merges_itself=True), Ci.PASSED, [FINAL_LOOK], []),
    "never run": (lambda h: h.unchecked(), Ci.NOT_RUN, [FINAL_LOOK], [(COMMITTER, Task.START_CI)]),
    "green on an older head": (
        lambda h: h.check("passed").rebase().unchecked(),
        Ci.NOT_RUN,
        [FINAL_LOOK],
        [(COMMITTER, Task.START_CI)],
    ),
    "not run, and the author may start it": (
        lambda h: h.check("failed", "pre-run-check").label(REVIEWER, "ready"),
        Ci.NOT_RUN,
        [FINAL_LOOK],
        [(AUTHOR, Task.START_CI)],
    ),
    "a fork's run awaits approval": (
        lambda h: h.check("passed").check("needs_approval", "build"),
        Ci.NEEDS_PERMISSION,
        [FINAL_LOOK],
        [(COMMITTER, Task.START_CI)],
    ),
    "running": (lambda h: h.check("running"), Ci.RUNNING, [FINAL_LOOK], []),
    "stuck": (lambda h: h.check("running").wait(hours=6), Ci.RUNNING, [FINAL_LOOK], [UNBLOCK]),
    "red": (lambda h: h.check("failed"), Ci.FAILED, [FIX_CI], [FIX_CI]),
    "red, then green": (lambda h: h.check("failed").check("passed"), Ci.PASSED, [FINAL_LOOK], [MERGE]),
    "red, and the author asks for help": (
        lambda h: h.check("failed").hand_over(AUTHOR),
        Ci.FAILED,
        [FINAL_LOOK, FIX_CI],
        [UNBLOCK, FIX_CI],
    ),
    "red on the base too": (
        lambda h: h.check("failed").having(failing_on_base={"tests"}),
        Ci.FAILED_ON_BASE,
        [FINAL_LOOK],
        [UNBLOCK],
    ),
    "an optional check is red": (
        lambda h: h.check("passed", is_required=True).check("failed", "nightly"),
        Ci.PASSED,
        [FINAL_LOOK],
        [MERGE],
    ),
    "conflict": (lambda h: h.having(has_conflict=True), None, [FINAL_LOOK, REBASE], [REBASE]),
    "mergeability unknown": (lambda h: h.having(has_conflict=None), None, [FINAL_LOOK], [UNBLOCK]),
    "red and conflicting": (
        lambda h: h.check("failed").having(has_conflict=True),
        Ci.FAILED,
        [FIX_CI, REBASE],
        [FIX_CI, REBASE],
    ),
}


@pytest.mark.parametrize(("happen", "ci", "when_ready", "when_approved"), CHORES.values(), ids=CHORES)
def test_chores_move_the_turn_and_keep_the_stage(happen, ci, when_ready, when_approved):
    ready, approved = happen(History().approve(REVIEWER)), happen(History().approve(COMMITTER))

    assert (ready.decide().stage, ready.decide().ci) == (Stage.READY_FOR_COMMITTER, ci)
    assert approved.decide().stage == Stage.APPROVED
    assert (ready.tasks(), approved.tasks()) == (when_ready, when_approved)


def test_the_project_names_its_required_checks():
    history = History().check("passed", "DCO").check("failed", "lint [py3.11]")

    assert history.decide().ci == Ci.FAILED
    assert history.decide(optional_checks=["Lint [py3.11]"]).ci == Ci.PASSED
    assert history.decide(required_checks=["DCO", "buildkite/*"]).ci == Ci.NOT_RUN
    assert history.check("passed", "buildkite/ci").decide(required_checks=["buildkite/*"]).remarks == [
        "Optional checks failed: lint [py3.11]."
    ]


def test_an_author_on_the_roster_starts_ci():
    team = Team(ROLES | {AUTHOR: Role.REVIEWER})

    assert History().approve(COMMITTER).unchecked().tasks(team) == [(AUTHOR, Task.START_CI)]


def test_code_owners_are_shown_and_waited_for_only_where_required():
    rules = [
        OwnerRule("/core/", ["@other-committer"], [OTHER_COMMITTER]),
        OwnerRule("/docs/", ["@outsider"], [OUTSIDER]),
        OwnerRule("/own/", ["@author"], [AUTHOR]),
        OwnerRule("/ci/", ["@acme/builders"]),
    ]
    history = History(code_owners=rules).approve(COMMITTER)

    assert [rule.pattern for rule in history.decide().uncovered_owners] == ["/core/", "/docs/"]
    assert history.tasks() == [MERGE]
    assert history.approve(OUTSIDER).tasks(needs_code_owners=True) == [
        (OTHER_COMMITTER, Task.REVIEW_AS_OWNER)
    ]
    assert MERGE in history.approve(OTHER_COMMITTER).tasks(needs_code_owners=True)
