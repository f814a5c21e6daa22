"""What GitHub's timeline tells, and how it meets what was done here."""

import pytest

from reviewers import identity
from reviewhub.pulls.models import Event, Origin
from reviewhub.workflow.actions import assignments, reviews
from tests.support.github.syncing import add, read

pytestmark = pytest.mark.django_db

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def remote(github):
    with github.earlier(days=9):
        return github.create_repository().open_pull()


@pytest.fixture
def repository(remote):
    repository = add(remote.repository)
    for handle, role in {"reviewer": "reviewer", "second": "reviewer", "committer": "committer"}.items():
        repository.roster.members.create(person=identity.for_handle(handle), role=role)
    return repository


def test_a_new_title_is_an_event_and_both_titles_are_masked(any_github):
    remote = any_github.create_repository().open_pull(title=f"WIP: use {SECRET}")
    repository = read(add(remote.repository))
    remote.edit(title=f"Drop {SECRET}")

    event = read(read(repository)).events.get(kind="retitled")

    assert (event.subject[:5], event.text[:9]) == ("Drop ", "WIP: use ")
    assert SECRET not in event.subject + event.text


def test_removing_the_label_that_asked_ends_the_ask(remote, repository):
    remote.label("action-required", by="reviewer")
    assert read(repository).pulls.get().stage == "waiting_on_author"

    remote.unlabel("action-required", by="reviewer")

    assert read(repository).pulls.get().stage == "needs_reviewer"
    assert repository.events.get(kind="unlabeled").subject == "action-required"


def test_a_dismissal_says_who_when_and_of_what(remote, repository):
    remote.dismiss(remote.review("reviewer", "CHANGES_REQUESTED"), by="committer", message="Fixed.")
    remote.dismiss(remote.review("second"), is_by_push=True)
    remote.review("committer").state = "DISMISSED"  # with nothing in the timeline

    by_hand, by_push, untold = read(repository).pulls.get().reviews.all()

    assert (by_hand.former_verdict, by_hand.dismissed_by.handle) == ("request_changes", "committer")
    assert (by_hand.dismissed_at, by_hand.is_dismissed_by_push) == (remote.timeline[0].at, False)
    event = by_hand.events.get(kind="review_dismissed")
    assert (event.person.handle, event.text) == ("reviewer", "Fixed.")
    assert (by_push.former_verdict, by_push.is_dismissed_by_push) == ("approve", True)
    assert (untold.verdict, untold.dismissed_at) == ("dismissed", remote.updated_at)


def test_a_dismissal_made_here_is_never_undone(remote, repository):
    objection = remote.review("reviewer", "CHANGES_REQUESTED")
    pull, committer = read(repository).pulls.get(), identity.for_handle("committer")
    reviews.dismiss_objection(pull.pk, actor=committer, handle="reviewer", reason="Fixed.")
    assert read(repository).pulls.get().stage == "needs_reviewer"

    remote.dismiss(objection, by="operator")

    review = read(repository).pulls.get().reviews.get()
    assert (review.former_verdict, review.dismissed_by) == ("request_changes", committer)


def test_a_review_given_here_keeps_its_own_verdict_and_words(remote, repository):
    pull, reviewer = read(repository).pulls.get(), identity.for_handle("reviewer")
    rendering = remote.review("operator", "COMMENTED", "reviewer approved in ReviewHub: Good.")
    said = {"verdict": "approve", "body": "Good.", "head": pull.head, "at": rendering.at}
    given = pull.reviews.create(reviewer=reviewer, github_id=f"PRR_{rendering.id}", **said)
    pull.events.create(
        repository=repository, kind=Event.Kind.REVIEWED, origin=Origin.HERE, actor=reviewer, review=given
    )

    review = read(repository).pulls.get().reviews.get()

    assert (review.reviewer, review.verdict, review.body) == (reviewer, "approve", "Good.")


def test_what_was_asked_here_ends_when_it_is_later_removed_on_github(remote, repository):
    remote.request("committer")
    remote.withdraw_request("committer")
    pull, reviewer = read(repository).pulls.get(), identity.for_handle("reviewer")
    assignments.claim(pull.pk, actor=reviewer)
    for handle in ("second", "committer"):
        assignments.assign(pull.pk, actor=reviewer, handle=handle)
    remote.assign("reviewer")
    remote.unassign("reviewer")
    remote.request("second")
    remote.withdraw_request("second")

    assert read(repository).pulls.get().assignments.get().person.handle == "committer"


def test_r6_bots_neither_review_nor_respond_nor_choose_a_reviewer(github, remote, repository, settings):
    settings.MACHINE_USERS = {"helper"}
    bot = github.account("linter", "Bot")
    remote.review(bot, "CHANGES_REQUESTED", "Fix this.")
    remote.comment("helper")
    remote.request("reviewer", by=bot)
    remote.request("second", by="helper")

    pull = read(repository).pulls.get()

    assert (pull.stage, pull.first_response_at) == ("needs_reviewer", None)
    assert (github.now() - pull.waiting_since).days == 9
    assert [each.kind for each in pull.assignments.all()] == ["code_owner", "code_owner"]


def test_r13_the_roster_decides_whose_approval_counts_and_github_is_quoted(remote, repository):
    other = remote.repository.open_pull()
    remote.repository.writers.add("outsider")
    remote.review("outsider")
    other.review("reviewer", on="app.py")
    other.review("second", "PENDING", on="unsent.py")
    other.review("outsider", "COMMENTED", on="settled.py")
    other.threads[-1].is_resolved = other.merges_itself = True
    remote.review_decision = other.review_decision = "REVIEW_REQUIRED"

    first, second = read(repository).pulls.order_by("number")

    assert (first.stage, first.stances.get().kind) == ("needs_reviewer", "community_approval")
    assert (first.reviews.get().counts_on_github, second.reviews.first().counts_on_github) == (True, False)
    assert (second.stage, second.github_gate) == ("ready_for_committer", "review_required")
    assert (second.open_threads, second.merges_itself, first.merges_itself) == (1, True, False)


def test_r20_deleted_accounts_break_nothing_and_count_for_nothing(github, remote, repository):
    orphan = remote.repository.open_pull(author="leaver")
    remote.review("committer")
    remote.dismiss(remote.review("leaver"), by="leaver")
    for login in ("committer", "leaver"):
        github.account(login).delete()

    approved, authorless = read(repository).pulls.order_by("number")
    assert (approved.stage, approved.sync_problem, authorless.author) == ("needs_reviewer", "", None)
    orphan.review("reviewer", "CHANGES_REQUESTED")

    turn = read(repository).pulls.get(number=2).turns.get()
    assert (turn.pool, "adopt" in turn.reason.lower()) == ("reviewers", True)


def test_the_last_commits_committer_is_the_pusher(remote, repository):
    for committer in ("reviewer", "web-flow"):
        read(repository)
        remote.push({"more.txt": committer}, by=committer)

    pushes = read(repository).events.filter(kind="pushed")

    assert [push.actor.handle for push in pushes] == ["author", "reviewer", "author"]
