"""Passes over a GitHub that works: what they read, in which order, and at what cost."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.jobs.models import Job
from reviewhub.pipeline.sync import github as github_pass
from reviewhub.pipeline.sync.job import start_due_syncs
from reviewhub.pulls.models import SyncState
from reviewhub.pulls.progress import Progress
from tests.support.github import faults
from tests.support.github.syncing import add, follow, make_sweep_due, read, states, sync
from tests.support.jobs import run_one_job

pytestmark = pytest.mark.django_db


def quiet_repository(github, count):
    with github.earlier(days=1):
        hosted = github.create_repository()
        hosted.open_pulls(count)
    return hosted


def test_a_pull_request_is_stored_and_analysed(any_github):
    hosted = any_github.create_repository()
    remote = hosted.open_pull({"app.py": "def broken(:\n"}, "Add the app", author="alice", body="Why.")
    remote.label("bug")

    pull = follow(hosted).pulls.get()

    assert (pull.title, pull.body, pull.author.handle, pull.head) == (
        "Add the app",
        "Why.",
        "alice",
        remote.head,
    )
    assert [label.name for label in pull.labels.all()] == ["bug"]
    assert pull.revision.findings.filter(rule="code/syntax-error").exists()
    assert pull.stage == "needs_reviewer"


def test_an_empty_repository_syncs_cleanly(any_github):
    repository = follow(any_github.create_repository(files={}))

    assert repository.sync.finished_at
    assert not Job.objects.exists()


def test_text_that_a_database_cannot_hold_is_stored(any_github):
    hosted = any_github.create_repository()
    hosted.open_pull(body="nul \0, half \ud800")

    assert read(add(hosted)).pulls.get().body == "nul \ufffd, half \ufffd"


def test_the_most_recently_active_come_first_with_the_total(github):
    hosted = quiet_repository(github, 5)
    hosted.pulls[2].comment("bob")
    github.largest_page = 2
    repository = add(hosted)

    while not repository.pulls.exists():
        run_one_job()

    assert set(states(repository)) == {2, 5}
    assert str(Progress.of(repository)).startswith("Read 2 of 5")


def test_the_sweep_reads_what_lies_beyond_the_first_screens(any_github, monkeypatch):
    monkeypatch.setattr(github_pass, "FIRST_SCREENS", 2)
    any_github.largest_page = 2

    assert len(states(read(add(quiet_repository(any_github, 7))))) == 7


def test_a_later_pass_sees_every_kind_of_change(any_github):
    hosted = quiet_repository(any_github, 4)
    hosted.pulls[3].close()
    repository = read(add(hosted))
    hosted.pulls[1].close()
    hosted.pulls[2].merge()
    hosted.pulls[3].reopen()
    hosted.pulls[4].set_draft(True)
    hosted.open_pull()
    any_github.largest_page = 2

    read(repository)

    stages = repository.pulls.order_by("number").values_list("stage", flat=True)
    assert list(stages) == ["closed", "merged", "needs_reviewer", "draft", "needs_reviewer"]
    assert repository.events.filter(pull__number=1, kind="closed").count() == 1


def test_a_pass_with_no_changes_takes_two_requests_and_the_checks(any_github):
    any_github.largest_page = 2
    hosted = quiet_repository(any_github, 5)
    with any_github.earlier(hours=1):
        for _ in range(3):  # a list too long for one request
            hosted.pulls[5].comment("bob")
    repository = read(add(hosted))
    any_github.requests.clear()

    read(repository)

    expected = ["Board", "Pulse", "Pulse", "Pulse"] if repository.reads_reviews else ["pulls"]
    assert any_github.api_calls == ["repository", *expected]


def test_reading_the_same_again_changes_nothing(github):
    hosted = github.create_repository()
    remote = hosted.open_pull()
    remote.request("carol")
    remote.review("bob", "COMMENTED", on="app.py")
    remote.rebase()
    repository = read(add(hosted))
    before = list(repository.events.values()), list(repository.pulls.get().assignments.values())

    read(repository)

    assert (list(repository.events.values()), list(repository.pulls.get().assignments.values())) == before


def test_one_old_pull_request_out_of_place_does_not_end_the_pass(github):
    hosted = quiet_repository(github, 3)
    repository = read(add(hosted))
    github.largest_page = 2
    for pull in hosted.pulls.values():
        pull.close()
    second = ("data", "repository", "pullRequests", "nodes", 1)
    github.inject(faults.replaced(*second, "updatedAt", by="2020-01-01T00:00:00Z"), on="Board", times=1)

    assert states(read(repository))[1] == "closed"


def test_a_change_that_the_list_shows_late_is_still_read(any_github):
    hosted = quiet_repository(any_github, 3)
    repository = read(add(hosted))
    with any_github.earlier(minutes=2):
        for pull in hosted.pulls.values():
            pull.close()
    any_github.largest_page = 1

    assert set(states(read(repository)).values()) == {"closed"}


def test_one_that_jumps_ahead_while_we_page_is_read_by_the_next_pass(github):
    hosted = quiet_repository(github, 4)
    repository = read(add(hosted))
    for pull in hosted.pulls.values():
        pull.comment("bob")
    github.largest_page = 2
    github.inject(faults.meanwhile(hosted.pulls[1].close), on="Board", after=1, times=1)

    assert states(read(repository))[1] == "open"
    assert states(read(repository))[1] == "closed"


@pytest.mark.parametrize("pages_read", [2, 3, 4])
def test_a_closing_during_the_sweep_lets_no_other_slip_past(any_github, settings, monkeypatch, pages_read):
    monkeypatch.setattr(github_pass, "FIRST_SCREENS", 1)
    hosted = quiet_repository(any_github, 7)
    any_github.largest_page = 2
    listing = "Board" if settings.GITHUB_TOKEN else "pulls"
    any_github.inject(faults.meanwhile(hosted.pulls[1].close), on=listing, after=pages_read, times=1)

    assert set(states(read(add(hosted)))) == {1, 2, 3, 4, 5, 6, 7}


def test_absent_from_a_sweep_is_not_closed(github):
    repository = read(add(quiet_repository(github, 1)))
    make_sweep_due(repository)
    github.inject(faults.replaced("data", "repository", "pullRequests", "nodes", by=[]), on="Board")

    assert states(read(repository)) == {1: "open"}
    assert "OnePull" in github.api_calls


def test_one_that_github_removed_is_closed_by_the_next_sweep(any_github):
    hosted = quiet_repository(any_github, 2)
    repository = read(add(hosted))
    hosted.pulls[1].remove()
    make_sweep_due(repository)

    assert states(read(repository)) == {1: "closed", 2: "open"}
    assert "no longer has" in repository.pulls.get(number=1).sync_problem


def test_checks_and_conflicts_are_seen_though_they_count_as_no_update(github):
    hosted = quiet_repository(github, 3)
    github.largest_page = 1
    repository = read(add(hosted))
    hosted.pulls[1].checks, hosted.pulls[1].mergeable = "FAILURE", "CONFLICTING"

    pull = read(repository).pulls.get(number=1)

    assert (pull.ci, pull.has_conflict) == ("failed", True)


def test_a_conflict_stands_while_github_works_it_out_again(github):
    hosted = quiet_repository(github, 1)
    hosted.pulls[1].mergeable = "CONFLICTING"
    repository = read(add(hosted))
    hosted.pulls[1].mergeable = "UNKNOWN"

    assert read(repository).pulls.get().has_conflict


def test_only_the_latest_closed_ones_are_read(any_github, settings):
    settings.CLOSED_PULLS = any_github.largest_page = 2
    hosted = any_github.create_repository()
    for pull in hosted.open_pulls(5):
        pull.close()

    assert set(states(read(add(hosted)))) == {4, 5}


def test_a_token_added_later_brings_the_reviews(github, settings):
    with github.earlier(days=1):
        hosted = github.create_repository()
        for pull in hosted.open_pulls(3):
            pull.review("bob")
    github.largest_page = 1
    settings.GITHUB_TOKEN = ""
    repository = read(add(hosted))
    assert not repository.pulls.filter(reviews__isnull=False).exists()

    settings.GITHUB_TOKEN = github.token

    assert read(repository).pulls.filter(reviews__verdict="approve", has_all_reviews=True).count() == 3


def test_a_token_taken_away_leaves_no_stale_checks(github, settings):
    hosted = quiet_repository(github, 1)
    hosted.pulls[1].checks = "SUCCESS"
    repository = read(add(hosted))
    settings.GITHUB_TOKEN = ""

    repository = read(repository)

    assert (repository.reads_reviews, repository.pulls.get().ci) == (False, "")


def test_the_token_is_never_on_disk(github, settings):
    hosted = github.create_repository(private=True)
    hosted.open_pull()

    assert follow(hosted).pulls.get().is_analysed

    encoded = next(r for r in github.requests if r.name == "git").headers["authorization"].split()[1]
    stored = b"".join(file.read_bytes() for file in settings.DATA_DIR.rglob("*") if file.is_file())
    assert github.token.encode() not in stored
    assert encoded.encode() not in stored


def test_the_token_does_not_go_to_another_git_host(github, other_site):
    hosted = other_site.create_repository()
    hosted.open_pull()

    assert follow(hosted.clone_url).pulls.get().is_analysed
    assert not any("authorization" in request.headers for request in other_site.requests)


def test_a_pass_is_not_resumed_on_another_github(github, other_site, settings):
    repository = add(quiet_repository(github, 1))
    run_one_job()
    settings.GITHUB_URL, settings.GITHUB_TOKEN = other_site.url, other_site.token

    assert "Set REVIEWHUB_GITHUB_URL to that site" in sync(repository).sync.error
    assert not other_site.requests
    assert not any("authorization" in r.headers for r in github.requests if r.name == "git")


def test_a_full_page_costs_seven_points(github):
    add(quiet_repository(github, 1))
    while "Board" not in github.api_calls:
        run_one_job()

    board = next(request for request in github.requests if request.name == "Board")
    assert (board.query["size"], board.points) == (25, 7)


@pytest.mark.parametrize(
    ("token", "minutes", "is_due"), [("set", 1, False), ("set", 3, True), ("", 3, False), ("", 11, True)]
)
def test_passes_are_rarer_without_a_token(anonymous_github, settings, token, minutes, is_due):
    add(anonymous_github.create_repository())
    Job.objects.all().delete()
    SyncState.objects.update(finished_at=timezone.now() - timedelta(minutes=minutes))
    settings.GITHUB_TOKEN = token

    start_due_syncs()

    assert Job.objects.filter(kind="sync").exists() == is_due
