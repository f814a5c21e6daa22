"""What people do on GitHub, as it reaches a pull request's stage."""

import pytest

from reviewers import identity
from tests.support.github.syncing import add, read, sync

pytestmark = pytest.mark.django_db


@pytest.fixture
def remote(github):
    with github.earlier(days=1):
        return github.create_repository().open_pull()


@pytest.fixture
def repository(remote):
    repository = add(remote.repository)
    repository.roster.members.create(person=identity.for_handle("reviewer"), role="reviewer")
    repository.roster.members.create(person=identity.for_handle("committer"), role="committer")
    return repository


@pytest.mark.parametrize(
    ("by", "state", "stage"),
    [
        ("reviewer", "APPROVED", "ready_for_committer"),
        ("committer", "APPROVED", "approved"),
        ("reviewer", "CHANGES_REQUESTED", "waiting_on_author"),
        ("outsider", "APPROVED", "needs_reviewer"),
    ],
)
def test_a_review_sets_the_stage(remote, repository, by, state, stage):
    remote.review(by, state)

    assert read(repository).pulls.get().stage == stage


def test_a_pending_review_and_its_comments_are_dropped(remote, repository):
    remote.review("reviewer", "PENDING", "Not sent yet.", on="app.py")

    pull = read(repository).pulls.get()

    assert not pull.reviews.exists()
    assert not pull.events.filter(kind="commented").exists()


def test_a_dismissal_leaves_no_verdict_and_revives_none(remote, repository):
    remote.review("committer", "CHANGES_REQUESTED")
    approval = remote.review("committer", "APPROVED")
    read(repository)
    remote.dismiss(approval)

    assert read(repository).pulls.get().stage == "needs_reviewer"


def test_a_new_thread_asks_and_a_reply_answers(remote, repository):
    remote.review("reviewer", "COMMENTED", on="app.py")
    assert read(repository).pulls.get().stage == "waiting_on_author"

    remote.reply("author")

    assert read(repository).pulls.get().stage == "re_review"


def test_a_reply_in_a_thread_asks_nothing(remote, repository):
    remote.review("outsider", "COMMENTED", on="app.py")
    remote.reply("reviewer")

    assert read(repository).pulls.get().stage == "needs_reviewer"


def test_a_request_dates_from_its_event_and_ends_when_withdrawn(remote, repository):
    remote.request("reviewer")
    pull = read(repository).pulls.get()
    assert (pull.stage, pull.assignments.get().at) == ("in_review", remote.timeline[-1].at)

    remote.withdraw_request("reviewer")

    assert read(repository).pulls.get().stage == "needs_reviewer"


def test_an_assignee_has_claimed_it(remote, repository):
    remote.assign("reviewer")

    assert read(repository).pulls.get().assignments.get().kind == "claim"


def test_requests_to_code_owners_and_teams_assign_nobody(github, remote, repository):
    remote.request("reviewer", as_code_owner=True)
    remote.request(github.account("core", "Team"))

    pull = read(repository).pulls.get()

    assert (pull.stage, pull.assignments.get().kind) == ("needs_reviewer", "code_owner")


def test_a_removed_label_goes(remote, repository):
    remote.label("bug")
    read(repository)
    remote.unlabel("bug")

    assert not read(repository).pulls.get().labels.exists()


def test_a_verdict_at_the_end_of_a_long_list_counts(remote, repository):
    for _ in range(55):
        remote.review("outsider", "COMMENTED")
    remote.review("committer")

    assert read(repository).pulls.get().stage == "approved"


@pytest.mark.parametrize("syncs_between", [True, False])
def test_an_approval_survives_a_rebase(remote, repository, syncs_between):
    remote.review("committer")
    if syncs_between:
        sync(repository)
    remote.repository.commit({"elsewhere.txt": "Moved on.\n"})
    remote.rebase()

    pull = sync(repository).pulls.get()

    assert (pull.head, pull.stage) == (remote.head, "approved")
    assert pull.events.filter(kind="pushed", head=remote.head).count() == 1


@pytest.mark.parametrize("push", ["push", "force_push"])
def test_new_code_outdates_an_approval(remote, repository, push):
    remote.review("committer")
    sync(repository)
    getattr(remote, push)({"more.txt": "More.\n"})

    assert sync(repository).pulls.get().stage == "re_review"


def test_an_approval_of_a_head_that_is_lost_is_outdated(remote, repository):
    remote.review("committer")
    remote.rebase()
    remote.repository.collect_garbage()

    pull = sync(repository).pulls.get()

    assert (pull.stage, pull.analysis) == ("re_review", "done")
    assert "could not be compared" in pull.turns.get().reason


def test_an_approval_outlives_github_forgetting_its_head(remote, repository):
    remote.review("committer")
    sync(repository)
    remote.rebase()
    remote.repository.collect_garbage()

    assert sync(repository).pulls.get().stage == "approved"
