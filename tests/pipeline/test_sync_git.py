"""A plain git source, where pull requests are inferred."""

import pytest

from reviewhub.jobs.models import Job
from reviewhub.pipeline.sync import store
from reviewhub.pulls import work
from tests.support.github.syncing import add, days_ago, follow, read, states, sync
from tests.support.repos import noreply

pytestmark = pytest.mark.django_db


@pytest.fixture
def source(git_repo):
    git_repo.commit({"README.md": "Hello\n"}, "Start", at=days_ago(30))
    return git_repo


def commit_on(source, branch, files, *details, **options):
    exists = source.git("branch", "--list", branch)
    source.git("checkout", "--quiet", *([] if exists else ["-b"]), branch)
    head = source.commit(files, *details, **options)
    source.git("checkout", "--quiet", "main")
    return head


def offer(source, number, *, into="main"):
    """Make the trial merge that GitHub keeps while a pull request is open."""
    head = f"refs/pull/{number}/head"
    trial = source.git("commit-tree", f"{head}^{{tree}}", "-p", into, "-p", head, "-m", "Trial merge")
    source.git("update-ref", f"refs/pull/{number}/merge", trial)


def branch_numbers(repository):
    return dict(repository.pulls.values_list("head_branch", "number"))


def test_title_and_author_come_from_the_first_commit(source):
    first = source.push_pull(7, {"a.txt": "A\n"}, "Add a\n\nBecause.", author=noreply("alice"))
    head = source.push_pull(7, {"b.txt": "B\n"}, "Fix a typo", onto=first, author=noreply("bob"))

    pull = follow(source.path).pulls.get()

    assert (pull.number, pull.title, pull.body, pull.author.handle) == (7, "Add a", "Because.", "alice")
    assert (pull.head, pull.paths, pull.stage) == (head, ["a.txt", "b.txt"], "needs_reviewer")


def test_a_url_is_read_like_a_folder(other_site):
    hosted = other_site.create_repository()
    _, merged = hosted.open_pulls(2)
    merged.merge("squash")

    assert states(follow(hosted.clone_url)) == {1: "open", 2: "merged"}


def test_the_most_recently_active_come_first(source):
    for number, age in {1: 5, 2: 1, 3: 9}.items():
        source.push_pull(number, {"a.txt": f"{number}\n"}, at=days_ago(age))

    assert list(read(add(source.path)).pulls.order_by("pk").values_list("number", flat=True)) == [2, 1, 3]


def test_a_push_is_seen(source):
    first = source.push_pull(1, {"a.txt": "A\n"})
    repository = read(add(source.path))
    head = source.push_pull(1, {"a.txt": "B\n"})

    pull = read(repository).pulls.get()

    assert list(pull.events.values_list("head", "time_is_estimate")) == [(first, True), (head, False)]


def test_a_merge_is_known_by_ancestry(source):
    first = source.push_pull(1, {"a.txt": "A\n"}, "Add a")
    head = source.push_pull(1, {"b.txt": "B\n"}, onto=first)
    source.commit({"c.txt": "C\n"})
    source.git("merge", "--quiet", "--no-ff", "--message", "Bring it in", head)

    pull = follow(source.path).pulls.get()

    assert (pull.state, pull.title, pull.paths) == ("merged", "Add a", ["a.txt", "b.txt"])


def test_a_squash_is_known_by_its_subject(source):
    source.push_pull(1, {"a.txt": "A\n"})
    repository = read(add(source.path))
    squash = source.commit({"a.txt": "A\n"}, "Add a (#1)")

    pull = read(repository).pulls.get()

    assert (pull.stage, pull.merge_commit) == ("merged", squash)


def test_one_first_seen_as_merged_ended_when_it_landed(source):
    landed_at = days_ago(3).replace(microsecond=0)
    source.push_pull(1, {"a.txt": "A\n"}, at=days_ago(20))
    source.commit({"a.txt": "A\n"}, "Add a (#1)", at=landed_at)

    assert read(add(source.path)).pulls.get().closed_at == landed_at


def test_where_there_are_trial_merges_one_without_is_closed(source):
    source.push_pull(1, {"a.txt": "A\n"})
    source.push_pull(2, {"b.txt": "B\n"})
    offer(source, 2)
    repository = read(add(source.path))
    assert states(repository) == {1: "closed", 2: "open"}

    source.git("update-ref", "-d", "refs/pull/2/merge")

    assert states(read(repository)) == {1: "closed", 2: "closed"}


def test_one_whose_ref_is_gone_is_closed_until_it_returns(source):
    head = source.push_pull(1, {"a.txt": "A\n"})
    repository = read(add(source.path))
    source.git("update-ref", "-d", "refs/pull/1/head")
    assert states(read(repository)) == {1: "closed"}

    source.git("update-ref", "refs/pull/1/head", head)

    assert states(read(repository)) == {1: "open"}


def test_only_the_latest_merged_ones_are_read(source, settings):
    settings.CLOSED_PULLS = 2
    for number in (1, 2, 3):
        source.push_pull(number, {"a.txt": f"{number}\n"}, at=days_ago(10 - number))
        source.commit({"a.txt": f"{number}\n"}, f"Change a (#{number})")

    assert states(read(add(source.path))) == {2: "merged", 3: "merged"}


def test_the_base_is_the_branch_of_the_trial_merge_and_never_its_own(source):
    base = commit_on(source, "release", {"version.txt": "1\n"})
    source.git("branch", "backport", source.push_pull(1, {"fix.txt": "Fixed.\n"}, onto=base))
    offer(source, 1, into=base)
    commit_on(source, "release", {"version.txt": "2\n"})

    pull = follow(source.path).pulls.get()

    assert (pull.base_branch, pull.paths) == ("release", ["fix.txt"])


def test_without_pull_refs_branches_ahead_of_the_default_one_stand_in(source):
    source.git("branch", "behind")
    commit_on(source, "feature", {"a.txt": "A\n"}, "Add a")

    pull = follow(source.path).pulls.get()

    assert (pull.number, pull.head_branch, pull.title, pull.paths) == (1, "feature", "Add a", ["a.txt"])


def test_branches_keep_their_numbers_and_none_is_given_twice(source):
    commit_on(source, "older", {"a.txt": "A\n"}, at=days_ago(2))
    commit_on(source, "newer", {"b.txt": "B\n"}, at=days_ago(1))
    repository = read(add(source.path))
    source.git("branch", "--delete", "--force", "newer")
    commit_on(source, "older", {"a.txt": "AA\n"})
    commit_on(source, "ancient", {"c.txt": "C\n"}, at=days_ago(9))

    read(repository)

    assert branch_numbers(repository) == {"older": 1, "newer": 2, "ancient": 3}
    assert states(repository) == {1: "open", 2: "closed", 3: "open"}


def test_a_branch_merged_and_deleted_is_merged(source):
    commit_on(source, "feature", {"a.txt": "A\n"})
    repository = read(add(source.path))
    source.git("merge", "--quiet", "feature")
    source.git("branch", "--delete", "feature")

    assert states(read(repository)) == {1: "merged"}


def test_an_old_subject_does_not_merge_a_branch_that_got_its_number(source):
    source.commit({"a.txt": "A\n"}, "From another tracker (#1)", at=days_ago(1))
    commit_on(source, "feature", {"b.txt": "B\n"}, at=days_ago(2))

    assert states(read(add(source.path))) == {1: "open"}


@pytest.mark.logs_errors
def test_a_ref_that_is_no_commit_stops_no_other(source):
    source.push_pull(1, {"a.txt": "A\n"})
    source.git("update-ref", "refs/pull/2/head", source.git("rev-parse", "main:README.md"))

    repository = read(add(source.path))

    assert (states(repository), repository.sync.error) == ({1: "open"}, "")


def test_a_folder_that_goes_away_is_explained_and_loses_nothing(source):
    source.push_pull(1, {"a.txt": "A\n"})
    repository = follow(source.path)
    source.path.rename(source.path.with_name("moved"))

    assert "is not a git repository" in sync(repository).sync.error
    assert repository.pulls.open().get().is_analysed


def test_history_is_read_after_the_pass_so_that_no_race_decides_who_is_who(bare_project, monkeypatch):
    bare_project.propose(1)
    asked_meanwhile, saving = [], store.saving

    def save(*arguments, **options):
        asked_meanwhile.append(Job.objects.filter(kind=work.READ_HISTORY.name).exists())
        return saving(*arguments, **options)

    monkeypatch.setattr(store, "saving", save)
    bare_project.sync()

    assert (asked_meanwhile, bare_project.repository.commits.exists()) == ([False], True)
