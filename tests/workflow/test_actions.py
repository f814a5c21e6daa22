import threading
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.utils import timezone

from reviewers.models import Role
from reviewhub.pulls.models import Event, Origin, Review, Stage
from reviewhub.workflow.actions import (
    assignments,
    attention,
    escalations,
    findings,
    labels,
    reviews,
    rosters,
    triage,
)
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed, Outdated, Refused
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, CLEAN, Project

APPROVE, REQUEST_CHANGES = Review.Verdict.APPROVE, Review.Verdict.REQUEST_CHANGES
SOON = timezone.now() + timedelta(days=2)


def fingerprint(pull):
    return pull.revision.findings.first().fingerprint


ACTIONS = {
    "assign": lambda pull, **seen: assignments.assign(pull.pk, handle="second-reviewer", **seen),
    "claim": lambda pull, **seen: assignments.claim(pull.pk, **seen),
    "approve": lambda pull, **seen: reviews.review(pull.pk, verdict=APPROVE, **seen),
    "request changes": lambda pull, **seen: reviews.review(
        pull.pk, verdict=REQUEST_CHANGES, body="No", **seen
    ),
    "mark ready": lambda pull, **seen: reviews.mark_ready(pull.pk, note="Unused", **seen),
    "dismiss": lambda pull, **seen: findings.dismiss(
        pull.pk, fingerprint=fingerprint(pull), reason="Fine", **seen
    ),
    "comment": lambda pull, **seen: reviews.comment(pull.pk, body="Noted", **seen),
    "label": lambda pull, **seen: labels.add(pull.pk, name="bug", **seen),
    "unlabel": lambda pull, **seen: labels.remove(pull.pk, name="bug", **seen),
    "expedite": lambda pull, **seen: triage.expedite(pull.pk, reason="Release", until=SOON, **seen),
    "unflag": lambda pull, **seen: triage.stop_expediting(pull.pk, **seen),
    "escalate": lambda pull, **seen: escalations.escalate(
        pull.pk, question="Why?", committer="committer", **seen
    ),
    "hand over": lambda pull, **seen: attention.hand_over(pull.pk, to="committer", reason="Theirs", **seen),
    "release": lambda pull, **seen: assignments.release(pull.pk, **seen),
    "close": lambda pull, **seen: triage.close_as_duplicate(pull.pk, original=2, **seen),
}


def done_here(pull):
    return list(pull.events.filter(origin=Origin.HERE))


def test_each_action_is_recorded_once_with_its_actor_and_revision(project):
    project.propose(2)
    pull, reviewer = project.open(1, BROKEN_IMPORT), project.person("reviewer")

    for count, (name, act) in enumerate(ACTIONS.items(), start=1):
        act(pull, actor=reviewer, seen_head=pull.head)
        act(pull, actor=reviewer, seen_head=pull.head)

        assert [(event.actor, event.head) for event in done_here(pull)] == [(reviewer, pull.head)] * count, (
            name
        )


def test_each_action_needs_a_role(project):
    pull = project.open(1, BROKEN_IMPORT)

    for name, act in ACTIONS.items():
        for handle in ("outsider", "retired") if name in ("comment", "hand over") else ("outsider", "author"):
            with pytest.raises(NotAllowed):
                act(pull, actor=project.person(handle), seen_head=pull.head)

    assert done_here(pull) == []


def test_each_action_on_a_revision_that_was_replaced_is_refused(project):
    seen = project.open(1, BROKEN_IMPORT)
    pull = project.push(1, {"notes.txt": "More\n"})

    for act in ACTIONS.values():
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

    for name in ("approve", "request changes", "mark ready", "dismiss", "claim", "expedite"):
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


def test_text_that_cannot_be_kept_is_refused(project):
    pull, reviewer = project.open(), project.person("reviewer")

    for body in ("", "x" * 60_001, "a\0b", "half \ud800"):
        with pytest.raises(Invalid):
            reviews.review(pull.pk, actor=reviewer, verdict=REQUEST_CHANGES, seen_head=pull.head, body=body)

    assert not pull.reviews.exists()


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


def test_an_event_cannot_be_rewritten_or_deleted(project):
    events = project.repository.events

    for change in (
        events.first().save,
        events.first().delete,
        events.all().delete,
        partial(events.update, text=""),
    ):
        with pytest.raises(TypeError, match="never changed"):
            change()


def at_once(*clicks):
    """The refusals that they meet."""
    together, refusals = threading.Barrier(len(clicks)), []

    def run(click):
        together.wait()
        try:
            click()
        except Refused as refusal:
            refusals.append(refusal)
        connection.close()

    threads = [threading.Thread(target=run, args=[click]) for click in clicks]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return refusals


def test_of_simultaneous_claims_one_wins_and_simultaneous_clicks_are_one_action(transactional_db, git_repo):
    project = Project(git_repo)
    project.import_roster()
    pull, people = project.open(), [project.person(h) for h in ("reviewer", "second-reviewer", "committer")]

    refusals = at_once(*(partial(assignments.claim, pull.pk, actor=person) for person in people))

    assert [f"{pull.assignments.get().person} has claimed" in str(each) for each in refusals] == [True, True]
    assert at_once(*[partial(reviews.mark_ready, pull.pk, actor=people[0], seen_head=pull.head)] * 4) == []
    assert (pull.reviews.count(), len(done_here(pull))) == (1, 2)
