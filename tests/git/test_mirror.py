import shutil

import pytest

from reviewhub.git.mirror import Mirror
from reviewhub.git.remote import Remote


@pytest.fixture
def hosted(other_site):
    return other_site.create_repository()


@pytest.fixture
def mirror(hosted, tmp_path):
    return Mirror(tmp_path / "mirrors" / "1.git", Remote(hosted.clone_url))


def test_only_the_pull_requests_asked_for_are_fetched(hosted, mirror):
    wanted, other = hosted.open_pulls(2)

    mirror.fetch([wanted.number])

    assert (mirror.has(wanted.head), mirror.has(other.head)) == (True, False)
    assert mirror.tip_of("main") == hosted.branches["main"]


def test_many_missing_refs_cost_no_more_than_one(other_site, hosted, mirror):
    pull = hosted.open_pull()

    mirror.fetch(range(1, 30), merges=[1])

    assert mirror.has(pull.head)
    assert sum(request.method == "GET" for request in other_site.requests) == 3


def test_a_branch_can_give_way_to_a_folder_of_the_same_name(hosted, mirror):
    hosted.create_branch("release")
    mirror.fetch()
    hosted.delete_branch("release")
    hosted.create_branch("release/1")

    mirror.fetch()

    assert (mirror.tip_of("release"), mirror.tip_of("release/1")) == (None, hosted.branches["main"])


def test_a_kept_head_outlasts_a_force_push_and_garbage_collection(hosted, mirror):
    pull = hosted.open_pull()
    old = pull.head
    mirror.fetch([1])
    mirror.keep(old)
    new = pull.force_push({"other.txt": "Other.\n"})

    mirror.fetch([1])
    mirror.repo.run("gc", "--quiet", "--prune=now")

    assert (mirror.has(old), mirror.has(new)) == (True, True)


def test_a_commit_that_no_ref_leads_to_can_be_fetched_while_the_remote_has_it(hosted, mirror):
    pull = hosted.open_pull()
    pull.lose_ref()

    assert (mirror.fetch_commit(pull.head), mirror.fetch_commit("1" * 40)) == (True, False)


def test_nothing_is_fetched_if_another_worker_has_brought_the_commit(other_site, hosted, mirror):
    mirror.fetch()
    other_site.requests.clear()

    mirror.fetch(unless_has=hosted.branches["main"])

    assert not other_site.requests


def test_a_lock_left_by_a_killed_git_is_cleared(hosted, mirror):
    mirror.fetch()
    (mirror.repo.path / "refs/heads/main.lock").touch()
    tip = hosted.commit({"a.txt": "A\n"})

    mirror.fetch()

    assert mirror.tip_of("main") == tip


def test_a_half_deleted_mirror_is_made_again_and_spares_the_repository_around_it(hosted, git_repo):
    own = git_repo.commit({"README.md": "Mine\n"})
    git_repo.git("checkout", "--quiet", "--detach")
    path, remote = git_repo.path / "data" / "1.git", Remote(hosted.clone_url)
    Mirror(path, remote).fetch()
    shutil.rmtree(path / "objects")

    mirror = Mirror(path, remote)
    mirror.fetch()

    assert (mirror.tip_of("main"), git_repo.git("rev-parse", "main")) == (hosted.branches["main"], own)


def test_an_odd_commit_of_the_source_hides_no_lost_file(git_repo, tmp_path):
    git_repo.commit({"a.txt": "A\n"})
    mirror = Mirror(tmp_path / "1.git", Remote(str(git_repo.path)))
    mirror.fetch()
    tree, blob = mirror.repo.text("rev-parse", "main^{tree}", "main:a.txt").split()
    odd = f"tree {tree}\nauthor No Address 1 +0000\ncommitter No Address 1 +0000\n\nOld\n"
    mirror.keep(
        mirror.repo.text("hash-object", "-tcommit", "-w", "--literally", "--stdin", stdin=odd.encode())
    )
    assert not mirror.discard_if_damaged()

    (mirror.repo.path / "objects" / blob[:2] / blob[2:]).unlink()

    assert mirror.discard_if_damaged()
