"""Reading closed pull requests further back, and what is then said of the history."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.pulls import contributions
from reviewhub.pulls.models import SyncState
from reviewhub.pulls.reach import Reach
from reviewhub.workflow.actions import counting
from reviewhub.workflow.actions.accounts import account_for
from tests.support.github import faults
from tests.support.github.syncing import add, days_ago, read, states
from tests.support.jobs import end_pauses
from tests.support.stored import person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def small_shares(settings, monkeypatch):
    settings.CLOSED_PULLS = 1
    monkeypatch.setattr(SyncState, "OLDER_PULLS_PER_PASS", 2)


def read_further(repository, **until):
    counting.read_further(repository, actor=account_for("admin", make_admin=True), **until)
    return read(repository)


def reach_in_days(repository):
    return round((timezone.now() - repository.sync.history_since) / timedelta(days=1))


def close_one_every_ten_days(github, count):
    """The highest number is the oldest."""
    github.largest_page = 1
    with github.earlier(days=100):
        hosted = github.create_repository()
        pulls = hosted.open_pulls(count)
    for pull in pulls:
        with github.earlier(days=10 * pull.number):
            pull.close()
    return hosted


def test_github_is_read_back_a_share_at_a_time_through_a_rate_limit(github):
    hosted = close_one_every_ten_days(github, 5)
    with github.earlier(days=50):
        old = hosted.pulls[5]
        old.review("thread", "COMMENTED", on="a.py")
        old.reply("replier", "That would break streaming.")
        old.review("nod", body="LGTM", on="a.py", saying="Nice!")
        old.dismiss(old.review("dismissed", "CHANGES_REQUESTED", "This leaks the lock."))
    repository = read(add(hosted))
    assert (set(states(repository)), reach_in_days(repository)) == ({1}, 10)

    repository = read_further(repository)
    assert (set(states(repository)), reach_in_days(repository)) == ({1, 2, 3}, 30)

    github.inject(faults.graphql_primary_limit(), on="Board", after=2, times=1)
    repository = read(repository)
    assert (reach_in_days(repository), bool(Reach(repository.sync).paused_until)) == (40, True)

    end_pauses()
    github.requests.clear()
    repository = read(repository)
    assert github.api_calls.count("Board") == 1
    assert (Reach(repository.sync).extent, repository.sync.owes_history) == (
        "Its whole history has been read.",
        False,
    )
    counted = {person(handle).pk: 1 for handle in ("thread", "replier", "dismissed")}
    assert contributions.reviewed_counts(repository.roster) == counted


def test_a_token_added_later_reads_as_far_back_again_even_after_a_lost_cursor(github, settings):
    hosted = close_one_every_ten_days(github, 4)
    with github.earlier(days=30):
        hosted.pulls[3].review("cam", body="This leaks the lock.")
    settings.GITHUB_TOKEN = ""
    repository = read_further(read(add(hosted)), since=days_ago(25).date())
    assert (set(states(repository)), repository.sync.owes_history) == ({1, 2, 3}, False)
    assert Reach(repository.sync).lacks_reviews

    settings.GITHUB_TOKEN = github.token
    repository = read(repository)
    assert (reach_in_days(repository), Reach(repository.sync).lacks_reviews) == (10, False)
    SyncState.objects.update(closed_cursor="expired")
    read(repository)
    end_pauses()
    read(repository)
    repository = read(repository)

    assert (set(states(repository)), reach_in_days(repository)) == ({1, 2, 3}, 30)
    assert contributions.reviewed_counts(repository.roster) == {person("cam").pk: 1}


def test_git_dates_its_reach_by_the_latest_merge_that_it_has_not_read(git_repo):
    git_repo.commit({"README.md": "Hello\n"}, at=days_ago(99))
    for number in (1, 2, 3, 4):
        git_repo.push_pull(number, {f"{number}.txt": "x\n"}, at=days_ago(90 - number))
    git_repo.commit({"2.txt": "x\n"}, "Two (#2)", at=days_ago(40))
    git_repo.commit({"3.txt": "x\n"}, "Three (#3)", at=days_ago(30))
    git_repo.commit({"4.txt": "x\n"}, "Four (#4)", at=days_ago(20))
    merged_at = {"GIT_COMMITTER_DATE": days_ago(10).isoformat()}
    git_repo.git("merge", "--quiet", "--no-ff", "--message=At last", "refs/pull/1/head", env=merged_at)

    repository = read(add(git_repo.path))
    assert (states(repository), reach_in_days(repository)) == ({4: "merged"}, 10)

    repository = read_further(repository, since=days_ago(35).date())
    assert (set(states(repository)), reach_in_days(repository)) == ({1, 3, 4}, 40)
    assert not repository.sync.owes_history


def test_git_without_refs_reaches_as_far_as_its_commits_are_read(git_repo, settings):
    settings.HISTORY_COMMITS = 1
    git_repo.commit({"a.txt": "1\n"}, "One (#1)", at=days_ago(20))
    git_repo.commit({"a.txt": "2\n"}, "Two (#2)", at=days_ago(10))

    repository = read(add(git_repo.path))

    assert (reach_in_days(repository), repository.sync.has_older_pulls) == (20, False)
