from datetime import UTC, datetime

import pytest

from reviewhub.git import history
from reviewhub.git.history import Signature
from reviewhub.git.repo import Repo


@pytest.fixture
def repo(git_repo):
    git_repo.commit({"README.md": "Hello\n"}, "Start")
    return Repo(git_repo.path)


def latest(repo):
    return history.log(repo, "main", limit=1)[0]


def test_a_commit_is_read_whole(git_repo, repo):
    parent, at = latest(repo).id, datetime(2024, 5, 1, tzinfo=UTC)
    git_repo.commit(
        {}, "Größe\n\nWhy.\n\nAcked-by: Bob B <bob@example.com>", author="Zoë <z@example.com>", at=at
    )

    commit = latest(repo)

    assert (commit.subject, commit.parents, commit.written_at) == ("Größe", (parent,), at)
    assert commit.author == Signature("Zoë", "z@example.com")
    assert commit.reviewers == [Signature("Bob B", "bob@example.com")]


def test_a_date_cannot_be_in_the_future(git_repo, repo):
    git_repo.commit({}, at=datetime(2099, 1, 1, tzinfo=UTC))

    assert latest(repo).committed_at <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("subject", "number"),
    [
        ("Fix it (#12)", 12),
        ("Merge pull request #12 from alice/fix", 12),
        ('Revert "Fix it (#12)" (#15)', 15),
        ('Revert "Fix it (#12)"', None),
        ("Fix #12", None),
        ("Fix it (#12345678901)", None),
    ],
)
def test_a_subject_names_the_pull_request_that_it_landed(git_repo, repo, subject, number):
    git_repo.commit({}, subject)

    assert latest(repo).pull_number == number


def test_paths_are_read_for_every_commit_but_the_first(git_repo, repo):
    root = latest(repo).id
    odd = git_repo.commit({":colon": "", "line\nbreak": "", "README.md": None})
    empty = git_repo.commit({})

    paths = history.paths_of(repo, [empty, odd, root])

    assert paths == {empty: [], odd: [":colon", "README.md", "line\nbreak"], root: []}


def test_a_commit_lands_with_the_merge_that_brought_it(git_repo, repo):
    head = git_repo.push_pull(1, {"a.txt": "A\n"})
    git_repo.commit({"before.txt": ""})
    git_repo.git("merge", "--quiet", "--no-ff", "--message", "Bring it in", head)
    merge = git_repo.git("rev-parse", "main")

    assert history.landing_of(repo, head, git_repo.commit({"after.txt": ""})) == merge


def test_a_commit_on_the_first_parent_line_lands_by_itself(git_repo, repo):
    commit = git_repo.commit({"a.txt": "A\n"})

    assert history.landing_of(repo, commit, git_repo.commit({"after.txt": ""})) == commit


def test_a_commit_that_is_gone_is_no_ancestor(repo):
    assert not history.is_ancestor(repo, "1" * 40, "main")
