"""People and repositories are ids. Their names come and go."""

import pytest

from reviewers import identity
from reviewers.models import Person
from reviewhub.pulls.models import Repository
from tests.support.github import faults
from tests.support.github.syncing import add, make_sweep_due, read, states, sync

pytestmark = pytest.mark.django_db


def test_a_deleted_author_is_nobody(any_github):
    hosted = any_github.create_repository()
    hosted.open_pull(author="alice")
    any_github.account("alice").delete()

    assert read(add(hosted)).pulls.get().author is None
    assert not Person.objects.exists()


def test_deleted_reviewers_do_not_become_one_person(github):
    hosted = github.create_repository()
    remote = hosted.open_pull()
    for login in ("bob", "carol"):
        remote.request(login)
        remote.review(login).author.delete()

    assert list(read(add(hosted)).pulls.get().reviews.values_list("reviewer", flat=True)) == [None, None]


def test_a_bot_is_not_the_person_with_the_same_login(any_github):
    hosted = any_github.create_repository()
    hosted.open_pull(author=any_github.account("renovate", "Bot"))
    hosted.open_pull(author="renovate")

    authors = read(add(hosted)).pulls.order_by("number").values_list("author__handle", "author__is_bot")

    assert list(authors) == [("renovate[bot]", True), ("renovate", False)]


def test_a_mannequin_does_not_take_a_living_persons_handle(any_github):
    alice = identity.for_handle("alice")
    hosted = any_github.create_repository()
    hosted.open_pull(author=any_github.account("alice", "Mannequin"))

    assert read(add(hosted)).pulls.get().author != alice


def test_a_renamed_user_stays_the_same_person(any_github):
    hosted = any_github.create_repository()
    hosted.open_pull(author="alice")
    repository = read(add(hosted))
    before = repository.pulls.get().author
    any_github.account("alice").login = "alicia"

    after = read(repository).pulls.get().author

    assert (after, after.handle) == (before, "alicia")


def test_whoever_takes_a_freed_handle_inherits_no_role(github):
    hosted = github.create_repository()
    hosted.open_pull().review("bob")
    repository = add(hosted)
    repository.roster.members.create(person=identity.for_handle("bob"), role="committer")
    read(repository)
    github.account("bob").login = "robert"
    hosted.open_pull().review("bob")

    stages = dict(read(repository).pulls.values_list("number", "stage"))

    assert stages == {1: "approved", 2: "needs_reviewer"}
    assert repository.roster.members.get().person.handle == "robert"


def test_a_renamed_repository_is_followed_though_its_old_name_is_taken(any_github):
    hosted = any_github.create_repository("acme/widgets")
    repository = read(add(hosted))
    hosted.rename("acme/gadgets")
    hosted.open_pull(title="Ours")
    any_github.create_repository("acme/widgets").open_pull(title="Theirs")

    repository = sync(repository)

    assert (repository.full_name, repository.former_name) == ("acme/gadgets", "acme/widgets")
    assert list(repository.pulls.values_list("title", "analysis")) == [("Ours", "done")]


@pytest.mark.parametrize("old_name", ["redirects", "is taken", "leads nowhere"])
def test_a_rename_in_the_middle_of_a_pass_does_not_stop_it(github, old_name):
    hosted = github.create_repository("acme/widgets")
    hosted.open_pulls(2, title="Ours")
    github.largest_page = 1

    def rename():
        hosted.rename("acme/gadgets")
        if old_name == "is taken":
            github.create_repository("acme/widgets").open_pulls(3, title="Theirs")
        elif old_name == "leads nowhere":
            hosted.former_names.clear()

    github.inject(faults.meanwhile(rename), on="Board", after=1, times=1)

    repository = read(add(hosted))

    assert (list(repository.pulls.values_list("title", flat=True)), repository.sync.error) == (
        ["Ours"] * 2,
        "",
    )


def test_a_rename_is_not_taken_for_a_pull_request_being_removed(github):
    hosted = github.create_repository()
    hosted.open_pull()
    repository = read(add(hosted))
    make_sweep_due(repository)
    github.inject(faults.replaced("data", "repository", "pullRequests", "nodes", by=[]), on="Board")
    github.inject(faults.meanwhile(lambda: setattr(hosted, "full_name", "acme/gadgets")), on="OnePull")

    assert states(read(repository)) == {1: "open"}


def test_a_rename_to_a_name_in_use_here_is_explained(anonymous_github, git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    add(git_repo.path)
    hosted = anonymous_github.create_repository()
    repository = add(hosted)
    hosted.rename("local/project")

    assert "another repository here has that name" in read(repository).sync.error


def test_one_added_during_a_rate_limit_is_identified_by_its_first_pass(any_github):
    hosted = any_github.create_repository("Acme/Widgets")
    hosted.open_pull()
    any_github.inject(faults.primary_limit(), times=1)
    repository = add("acme/widgets")
    assert (repository.github_id, repository.is_public) == (None, False)

    repository = read(repository)

    assert (repository.github_id, repository.full_name, repository.is_public) == (
        hosted.id,
        "Acme/Widgets",
        True,
    )
    assert states(repository) == {1: "open"}


def test_one_added_again_under_a_new_name_during_a_rate_limit_says_so(anonymous_github):
    hosted = anonymous_github.create_repository("acme/widgets")
    read(add(hosted))
    hosted.rename("acme/gadgets")
    anonymous_github.inject(faults.primary_limit(), times=1)

    assert "same repository as acme/widgets" in read(add("acme/gadgets")).sync.error
    assert Repository.objects.filter(github_id=hosted.id).count() == 1


def test_a_repository_made_private_stops_being_public_here(github):
    hosted = github.create_repository()
    repository = read(add(hosted))
    hosted.private = True

    assert not read(repository).is_public


def test_a_repository_that_vanishes_from_view_stops_being_public_here(anonymous_github):
    hosted = anonymous_github.create_repository()
    repository = read(add(hosted))
    hosted.private = True

    repository = read(repository)

    assert not repository.is_public
    assert "set GITHUB_TOKEN if it is private" in repository.sync.error
