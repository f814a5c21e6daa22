"""Passes over a GitHub that fails."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.pulls.models import SyncState
from reviewhub.pulls.progress import Progress
from tests.support.github import faults
from tests.support.github.syncing import add, follow, make_sweep_due, read, states
from tests.support.jobs import end_pauses, run_jobs

pytestmark = pytest.mark.django_db

FIRST_NODE = ("data", "repository", "pullRequests", "nodes", 0)


@pytest.fixture
def hosted(github):
    """Three open pull requests, each approved."""
    with github.earlier(days=1):
        hosted = github.create_repository()
        for pull in hosted.open_pulls(3):
            pull.review("bob")
    return hosted


def read_whole(repository):
    return set(
        repository.pulls.filter(has_all_reviews=True, sync_problem="").values_list("number", flat=True)
    )


def minutes_of_pause(repository):
    return round((Progress.of(repository).paused_until - timezone.now()) / timedelta(minutes=1))


@pytest.mark.parametrize(
    "fault",
    [
        faults.bad_gateway,
        faults.unavailable,
        faults.html,
        faults.hang_up,
        faults.replaced("data", "repository"),
    ],
)
def test_a_passing_fault_is_ridden_out(github, hosted, fault):
    github.inject(fault, on="Board", times=2)

    repository = read(add(hosted))

    assert (read_whole(repository), repository.sync.error) == ({1, 2, 3}, "")


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (faults.bad_credentials, "Set GITHUB_TOKEN"),
        (faults.forbidden, "Check the token's permissions"),
        (faults.insufficient_scopes, "lacks a scope"),
        (faults.field_error("pullRequests", "FORBIDDEN"), "read access to pull requests"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(github, hosted, fault, advice):
    github.inject(fault, on="graphql")

    assert advice in read(add(hosted)).sync.error
    assert github.api_calls.count("Board") == 1


def test_an_outage_loses_nothing_and_its_message_goes_with_it(github, hosted):
    repository = read(add(hosted))
    github.inject(faults.bad_gateway, on="graphql")
    assert "Try again later" in read(repository).sync.error
    assert read_whole(repository) == {1, 2, 3}

    github.recover()

    assert read(repository).sync.error == ""


def test_a_pass_resumes_at_the_page_where_it_failed(github, hosted):
    github.largest_page = 1
    github.inject(faults.unavailable, on="Board", after=2)
    repository = read(add(hosted))
    failed_at = github.requests[-1].query["after"]
    assert (set(states(repository)), repository.sync.finished_at) == ({2, 3}, None)
    github.recover()
    github.requests.clear()

    assert read_whole(read(repository)) == {1, 2, 3}
    assert github.requests[0].query["after"] == failed_at


def test_a_pass_begun_again_does_not_skip_what_the_failed_one_missed(github, hosted):
    with github.earlier(hours=2):
        repository = read(add(hosted))
    with github.earlier(hours=1):
        for pull in hosted.pulls.values():
            pull.close()
    github.largest_page = 1
    github.inject(faults.unavailable, on="Board", after=1)
    read(repository)
    github.recover()
    github.requests.clear()
    SyncState.objects.update(started_at=timezone.now() - timedelta(days=2))

    assert set(states(read(repository)).values()) == {"closed"}
    assert github.api_calls[0] == "repository"


def test_an_expired_cursor_costs_one_pass(github, hosted):
    github.largest_page = 1
    github.inject(faults.unavailable, on="Board", after=1)
    repository = read(add(hosted))
    github.recover()
    SyncState.objects.update(cursor="expired")

    assert "lost our place" in read(repository).sync.error
    assert read_whole(read(repository)) == {1, 2, 3}


def test_a_rate_limit_frees_the_worker_until_it_ends(github, hosted):
    github.largest_page = 2
    github.inject(faults.graphql_primary_limit(), on="Board", after=1, times=1)

    repository = follow(hosted)

    assert minutes_of_pause(repository) == faults.LIMIT_SECONDS / 60
    assert repository.pulls.filter(analysis="done").count() == 2
    assert github.api_calls.count("Board") == 2
    end_pauses()
    assert read_whole(read(repository)) == {1, 2, 3}
    assert Progress.of(repository).paused_until is None


def test_a_rate_limit_pauses_every_repository_on_github_and_no_other(github, hosted, git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    _, waiting, local = add(hosted), add(github.create_repository("acme/gadgets")), add(git_repo.path)
    github.requests.clear()
    github.inject(faults.secondary_limit(retry_after=120), times=1)

    run_jobs()

    assert len(github.requests) == 1
    assert minutes_of_pause(waiting) == 2
    assert Progress.of(local).finished_at


def test_a_pause_replaces_an_older_failure(github, hosted):
    repository = add(hosted)
    github.inject(faults.bad_credentials, times=1)
    assert read(repository).sync.error
    github.inject(faults.secondary_limit(retry_after=120), times=1)

    assert (read(repository).sync.error, minutes_of_pause(repository)) == ("", 2)


def test_a_limit_with_no_stated_end_doubles_the_wait_and_is_given_up_on(github, hosted):
    repository = add(hosted)
    github.inject(faults.secondary_limit())
    waits = []

    while not read(repository).sync.error:
        waits.append(minutes_of_pause(repository))
        end_pauses()

    assert waits == [1, 2, 4, 8, 16, 32, 64]


def test_a_heavy_page_is_halved(github, hosted):
    github.inject(faults.too_heavy(above=3), on="Board")

    assert read_whole(read(add(hosted))) == {1, 2, 3}
    assert [request.query["size"] for request in github.requests if request.name == "Board"][:4] == [
        25,
        12,
        6,
        3,
    ]


def test_one_that_graphql_can_never_give_is_flagged_and_stops_no_other(github, hosted):
    github.inject(faults.unreadable(hosted.pulls[2]))

    repository = read(add(hosted))

    pull = repository.pulls.get(number=2)
    assert (pull.title, pull.stage) == ("Change 2", "unknown")
    assert "keeps trying" in pull.sync_problem
    assert (read_whole(repository), repository.sync.error) == ({1, 3}, "")


@pytest.mark.parametrize("rest_fault", [faults.bad_gateway, faults.forbidden, faults.html])
def test_one_that_neither_api_gives_stops_no_other_and_is_read_later(github, hosted, rest_fault):
    github.largest_page = 1
    github.inject(faults.unreadable(hosted.pulls[1]))
    github.inject(rest_fault, on="pull")
    repository = read(add(hosted))
    assert (read_whole(repository), repository.sync.error) == ({2, 3}, "")

    github.recover()

    assert read_whole(read(repository)) == {1, 2, 3}


def test_the_reviews_of_a_closed_one_are_asked_for_again(github, hosted):
    with github.earlier(hours=1):
        hosted.pulls[1].merge()
        hosted.pulls[2].comment("bob")
    github.inject(faults.field_error("reviews", of=hosted.pulls[1]))
    repository = read(add(hosted))
    github.recover()
    github.largest_page = 1

    assert read(repository).pulls.get(number=1).reviews.count() == 1


def test_many_that_cannot_be_read_cost_each_pass_only_a_few_requests(github, hosted):
    with github.earlier(days=1):
        hosted.open_pulls(3)
    github.inject(faults.field_error("reviews"))

    read(add(hosted))

    assert github.api_calls.count("OnePull") == 3


def test_a_failed_reading_keeps_the_last_known_reviews_and_stage(github, hosted):
    repository = read(add(hosted))
    hosted.pulls[1].comment("bob")
    github.inject(faults.field_error("reviews", of=hosted.pulls[1]))

    pull = read(repository).pulls.get(number=1)

    assert (pull.reviews.count(), pull.stage, bool(pull.sync_problem)) == (1, "needs_reviewer", True)


def test_checks_that_cannot_be_read_keep_their_last_value(github, hosted):
    hosted.pulls[1].checks = "FAILURE"
    repository = read(add(hosted))
    hosted.pulls[1].comment("bob")
    hosted.pulls[1].checks = "SUCCESS"
    github.inject(faults.field_error("statusCheckRollup", "FORBIDDEN"))

    assert read(repository).pulls.get(number=1).ci == "failed"
    assert read_whole(repository) == {1, 2, 3}


def test_checks_that_always_time_out_do_not_hold_up_other_changes(github, hosted):
    repository = read(add(hosted))
    github.inject(faults.gateway_timeout, on="Pulse")
    read(repository)
    hosted.pulls[1].close()

    assert states(read(repository))[1] == "closed"


@pytest.mark.logs_errors
def test_one_that_cannot_be_stored_stops_no_other_and_is_read_again(github, hosted):
    github.inject(faults.replaced(*FIRST_NODE, "title"), on="Board", times=1)

    assert read_whole(read(add(hosted))) == {1, 2, 3}
    assert github.api_calls.count("OnePull") == 1


def test_a_stale_answer_does_not_undo_a_newer_one(github, hosted):
    hosted.pulls[1].close()
    repository = read(add(hosted))
    with github.earlier(minutes=1):
        hosted.pulls[1].reopen()

    assert states(read(repository))[1] == "closed"


def test_losing_the_repository_closes_none_of_its_pull_requests(github, hosted):
    repository = read(add(hosted))
    make_sweep_due(repository)
    github.inject(faults.replaced(*FIRST_NODE[:-1], by=[]), on="Board")
    github.inject(faults.meanwhile(github.repositories.clear), on="OnePull")

    assert "GitHub has no repository acme/widgets" in read(repository).sync.error
    assert set(states(repository).values()) == {"open"}
