import threading

import pytest
from django.db import connection

from reviewers.models import Role
from reviewhub.pulls.models import Event, Origin, Review, Stage
from reviewhub.workflow.actions import assignments, findings, reviews, rosters
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed, Outdated
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, CLEAN, Project

APPROVE, REQUEST_CHANGES = Review.Verdict.APPROVE, Review.Verdict.REQUEST_CHANGES


def fingerprint(pull):
    return pull.revision.findings.first().fingerprint


ACTIONS = {
    "assign": lambda pull, **seen: assignments.assign(pull.pk, handle="second-reviewer", **seen),
    "approve": lambda pull, **seen: reviews.review(pull.pk, verdict=APPROVE, **seen),
    "request changes": lambda pull, **seen: reviews.review(
        pull.pk, verdict=REQUEST_CHANGES, body="No", **seen
    ),
    "mark ready": lambda pull, **seen: reviews.mark_ready(pull.pk, note="Unused", **seen),
    "dismiss": lambda pull, **seen: findings.dismiss(
        pull.pk, fingerprint=fingerprint(pull), reason="Fine", **seen
    ),
}
each_action = pytest.mark.parametrize("act", ACTIONS.values(), ids=ACTIONS)


def done_here(pull):
    return list(pull.events.filter(origin=Origin.HERE))


@each_action
def test_an_action_is_recorded_once_with_its_actor_and_revision(project, act):
    pull, reviewer = project.open(1, BROKEN_IMPORT), project.person("reviewer")

    act(pull, actor=reviewer, seen_head=pull.head)
    act(pull, actor=reviewer, seen_head=pull.head)

    assert [(event.actor, event.head) for event in done_here(pull)] == [(reviewer, pull.head)]


@each_action
def test_an_action_needs_a_role(project, act):
    pull = project.open(1, BROKEN_IMPORT)

    for handle in ("outsider", "retired", "author"):
        with pytest.raises(NotAllowed):
            act(pull, actor=project.person(handle), seen_head=pull.head)

    assert done_here(pull) == []


@each_action
def test_an_action_on_a_revision_that_was_replaced_is_refused(project, act):
    seen = project.open(1, BROKEN_IMPORT)
    pull = project.push(1, {"notes.txt": "More\n"})

    with pytest.raises(Outdated, match=pull.head[:8]):
        act(pull, actor=project.person("reviewer"), seen_head=seen.head)

    assert done_here(pull) == []


def test_nothing_can_be_done_to_a_merged_pull_request(project):
    pull = project.open(1, BROKEN_IMPORT)
    project.merge(1)

    for act in ACTIONS.values():
        with pytest.raises(NotAllowed, match="is merged"):
            act(pull, actor=project.person("committer"), seen_head=pull.head)


def test_a_committer_cannot_vouch_for_their_own(project):
    pull = project.open(1, BROKEN_IMPORT, by="committer")

    for name in ("approve", "request changes", "mark ready", "dismiss"):
        with pytest.raises(NotAllowed, match="your own"):
            ACTIONS[name](pull, actor=project.person("committer"), seen_head=pull.head)
    with pytest.raises(Invalid, match="cannot review it"):
        assignments.assign(pull.pk, actor=project.admin, handle="Committer")


def test_an_admin_may_assign_but_not_review(project):
    pull = project.open()

    assignments.assign(pull.pk, actor=project.admin, handle="@Reviewer")
    with pytest.raises(NotAllowed, match="Give yourself a role"):
        reviews.mark_ready(pull.pk, actor=project.admin, seen_head=pull.head)

    assert project.pull().stage == Stage.IN_REVIEW


def test_unassigning_returns_it_to_the_pool(project):
    pull = project.open()
    assignments.assign(pull.pk, actor=project.admin, handle="reviewer")

    assignments.unassign(pull.pk, actor=project.admin, handle="reviewer")

    assert project.pull().stage == Stage.NEEDS_REVIEWER


def test_only_an_admin_who_asks_to_can_assign_from_off_the_roster(project):
    project.git.commit({"widgets/core.py": "def spin():\n    return 0\n"}, author="Ada <ada@example.org>")
    pull = project.open()

    with pytest.raises(Invalid, match="not on the roster"):
        assignments.assign(pull.pk, actor=project.admin, handle="Ada")
    with pytest.raises(NotAllowed):
        assignments.assign(pull.pk, actor=project.person("committer"), handle="Ada", enrol=True)
    ada = assignments.assign(pull.pk, actor=project.admin, handle="Ada", enrol=True)

    assert project.repository.roster.role_of(ada) == Role.REVIEWER


def test_a_hand_off_over_a_blocking_finding_needs_a_note_until_it_is_dismissed(project):
    pull, reviewer = project.open(1, BROKEN_IMPORT), project.person("reviewer")
    with pytest.raises(Invalid, match="P0 or P1"):
        reviews.mark_ready(pull.pk, actor=reviewer, seen_head=pull.head, note="  ")

    ACTIONS["dismiss"](pull, actor=reviewer)
    reviews.mark_ready(pull.pk, actor=reviewer, seen_head=pull.head)

    assert project.pull().stage == Stage.READY_FOR_COMMITTER


@pytest.mark.parametrize(
    "body", ["", "x" * 60_001, "a\0b", "half \ud800"], ids=["empty", "long", "NUL", "surrogate"]
)
def test_text_that_cannot_be_kept_is_refused(project, body):
    pull = project.open()

    with pytest.raises(Invalid):
        reviews.review(
            pull.pk, actor=project.person("reviewer"), verdict=REQUEST_CHANGES, seen_head=pull.head, body=body
        )

    assert not pull.reviews.exists()


def test_an_approval_survives_a_rebase_but_not_a_changed_indent(project):
    guarded = "def spin():\n    if True:\n        print(1)\n        return 2\n"
    pull = project.open(1, {"widgets/core.py": guarded})
    reviews.mark_ready(pull.pk, actor=project.person("reviewer"), seen_head=pull.head)
    since = project.pull().waiting_since

    project.git.commit({"README.md": "Elsewhere\n"})
    rebased = project.open(1, {"widgets/core.py": guarded})
    assert rebased.head != pull.head
    assert (rebased.stage, rebased.waiting_since) == (Stage.READY_FOR_COMMITTER, since)

    dedented = project.push(1, {"widgets/core.py": guarded.replace("        return", "    return")})
    assert (dedented.stage, dedented.turns.get().who) == (Stage.RE_REVIEW, "reviewer")


def test_the_authors_reply_returns_it_to_the_objector(project):
    pull = project.open()
    ACTIONS["request changes"](pull, actor=project.person("reviewer"), seen_head=pull.head)

    with pytest.raises(NotAllowed):
        reviews.comment(pull.pk, actor=project.outsider, body="It is fine")
    reviews.comment(pull.pk, actor=project.author, body="It is on purpose")

    assert project.pull().stage == Stage.RE_REVIEW


def test_a_dismissal_follows_moved_lines_and_ends_at_a_new_place(project):
    code = "def spin():\n    return speed\n"
    pull = project.open(1, {"widgets/extra.py": "from widgets.core import missing\n"})
    ACTIONS["dismiss"](pull, actor=project.person("reviewer"))

    moved = project.push(1, {"widgets/extra.py": "import os\n\nfrom widgets.core import missing\n"})
    assert moved.open_findings == 0

    spread = project.push(
        1, {"widgets/more.py": "from widgets.core import missing\n", "widgets/core.py": code}
    )
    assert (spread.p0, spread.p1) == (1, 1)


def test_a_finding_that_was_fixed_cannot_be_dismissed(project):
    gone = fingerprint(project.open(1, BROKEN_IMPORT))
    pull = project.push(1, CLEAN)

    with pytest.raises(Missing):
        findings.dismiss(pull.pk, actor=project.person("reviewer"), fingerprint=gone, reason="Fine")


def test_an_approver_who_leaves_the_roster_no_longer_counts(project):
    pull, reviewer = project.open(), project.person("reviewer")
    reviews.mark_ready(pull.pk, actor=reviewer, seen_head=pull.head)

    rosters.set_member(project.repository, actor=project.admin, person=reviewer, role=Role.EMERITUS)
    run_jobs()

    assert project.pull().stage == Stage.NEEDS_REVIEWER
    assert pull.events.filter(kind=Event.Kind.MARKED_READY).exists()


def test_a_hold_on_a_dependency_ends_when_that_merges(project):
    project.propose(1)
    assert project.open(2, {"notes.txt": "x\n"}, "Add notes\n\nDepends on #1").stage == Stage.ON_HOLD

    project.merge(1)

    assert project.pull(2).stage == Stage.NEEDS_REVIEWER


def test_an_event_cannot_be_rewritten(project):
    event = project.open().events.first()

    with pytest.raises(TypeError, match="never changed"):
        event.save()


def test_simultaneous_clicks_are_one_action(transactional_db, git_repo):
    project = Project(git_repo)
    project.import_roster()
    pull, reviewer, together = project.open(), project.person("reviewer"), threading.Barrier(4)

    def click():
        together.wait()
        reviews.mark_ready(pull.pk, actor=reviewer, seen_head=pull.head)
        connection.close()

    threads = [threading.Thread(target=click) for _ in range(together.parties)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert (pull.reviews.count(), len(done_here(pull))) == (1, 1)
