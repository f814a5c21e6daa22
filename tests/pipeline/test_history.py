"""What routing learns from: commits, closed pull requests and CODEOWNERS."""

import pytest

from reviewers import identity
from tests.support.github import faults
from tests.support.github.syncing import add, follow, make_sweep_due, read, sync
from tests.support.jobs import end_pauses
from tests.support.repos import noreply

pytestmark = pytest.mark.django_db


def paths(repository):
    return dict(repository.pulls.values_list("number", "paths"))


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_merged_pull_request_has_all_its_own_paths_and_no_others(anonymous_github, method):
    hosted = anonymous_github.create_repository()
    remote = hosted.open_pull({"first.txt": "1\n"})
    remote.push({"second.txt": "2\n"})
    hosted.commit({"before.txt": "Before.\n"})
    remote.merge(method)
    hosted.commit({"after.txt": "After.\n"})

    assert paths(follow(hosted)) == {1: ["first.txt", "second.txt"]}


def test_whoever_reviewed_a_closed_one_is_suggested_though_it_is_not_analysed(github):
    hosted = github.create_repository()
    old = hosted.open_pull({"engine/core.txt": "1\n"}, author="alice")
    old.review("bob")
    old.merge("squash")
    hosted.open_pull({"engine/core.txt": "2\n"}, author="carol")

    repository = follow(hosted)

    assert repository.pulls.get(number=2).suggestions.filter(person__handle="bob").exists()
    assert repository.pulls.get(number=1).revision.analysed_at is None


@pytest.fixture
def beyond_git(github):
    """Three closed pull requests, the latest two of which git can tell nothing about."""
    hosted = github.create_repository()
    for pull in hosted.open_pulls(3):
        pull.close()
        if pull.number > 1:
            pull.lose_ref()
    return hosted


def test_paths_that_git_cannot_give_come_from_the_api(github, beyond_git):
    assert paths(follow(beyond_git)) == {number: [f"notes/{number}.txt"] for number in (1, 2, 3)}
    assert github.api_calls.count("files") == 2


def test_without_a_token_no_request_is_spent_on_paths(github, beyond_git, settings):
    settings.GITHUB_TOKEN = ""

    assert paths(follow(beyond_git)) == {1: ["notes/1.txt"], 2: [], 3: []}


def test_one_whose_paths_fail_stops_no_other_and_is_read_later(github, beyond_git):
    github.inject(faults.bad_gateway, on="files")
    repository = follow(beyond_git)
    assert paths(repository) == {1: ["notes/1.txt"], 2: None, 3: None}

    github.recover()

    assert paths(sync(repository))[3] == ["notes/3.txt"]


def test_paths_that_github_refuses_are_not_asked_for_again(github, beyond_git):
    github.inject(faults.refusal(422, "Sorry, this diff is taking too long to generate."), on="files")

    sync(follow(beyond_git))

    assert github.api_calls.count("files") == 2


def test_a_rate_limit_stops_the_asking_at_once(github, beyond_git):
    github.inject(faults.primary_limit(), on="files")

    assert paths(follow(beyond_git))[3] is None
    assert github.api_calls.count("files") == 1


def test_nothing_is_asked_while_the_credential_is_paused(github, beyond_git):
    repository = read(add(beyond_git))
    make_sweep_due(repository)
    github.inject(faults.graphql_primary_limit(), on="Board", times=1)
    sync(repository)
    assert "files" not in github.api_calls

    end_pauses()

    assert paths(sync(repository))[3] == ["notes/3.txt"]


def test_commits_are_stored_with_their_author_paths_and_reviewers(git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    message = f"Add a (#4)\n\nReviewed-by: {noreply('bob')}"
    sha = git_repo.commit({"a.txt": "A\n"}, message, author=noreply("alice"))

    commit = follow(git_repo.path).commits.get(sha=sha)

    assert (commit.author.handle, commit.paths, commit.pull_number) == ("alice", ["a.txt"], 4)
    assert list(commit.reviewers.all()) == [identity.for_handle("bob")]


def test_new_commits_are_added_to_those_stored(git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    repository = follow(git_repo.path)
    first = repository.commits.get()
    git_repo.commit({"a.txt": "A\n"})

    stored = list(sync(repository).commits.order_by("pk"))

    assert (len(stored), stored[0]) == (2, first)


def test_a_rewritten_history_replaces_the_stored_one(git_repo):
    root = git_repo.commit({"README.md": "Hello\n"})
    git_repo.commit({"a.txt": "A\n"})
    repository = follow(git_repo.path)
    git_repo.git("reset", "--quiet", "--hard", root)
    tip = git_repo.commit({"b.txt": "B\n"})

    assert set(sync(repository).commits.values_list("sha", flat=True)) == {root, tip}


def test_code_owners_come_from_each_base_branch_and_never_from_a_pull_request(anonymous_github):
    files = {".github/CODEOWNERS": "* @alice\n", "CODEOWNERS": "* @shadowed\n"}
    hosted = anonymous_github.create_repository(files=files)
    hosted.create_branch("release")
    hosted.commit({".github/CODEOWNERS": "* @bob\n"}, branch="release")
    hosted.open_pull({".github/CODEOWNERS": "* @author\n"}, base="release")

    owners = dict(follow(hosted).base_branches.values_list("name", "code_owners"))

    assert owners == {"main": "* @alice\n", "release": "* @bob\n"}
