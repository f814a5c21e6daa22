import shutil

import pytest

from reviewhub.pulls.models import Revision
from tests.support.github import faults
from tests.support.github.syncing import add, follow, sync

pytestmark = pytest.mark.django_db


@pytest.fixture
def site(anonymous_github):
    return anonymous_github


@pytest.fixture
def hosted(site):
    return site.create_repository()


def analysis_times():
    return dict(Revision.objects.values_list("head", "analysed_at"))


def test_each_head_is_analysed_once(hosted):
    remote = hosted.open_pull()
    repository = follow(hosted)
    first = analysis_times()
    remote.comment("bob")
    hosted.commit({"elsewhere.txt": "Moved on.\n"})
    sync(repository)
    assert analysis_times() == first

    head = remote.push({"more.txt": "More.\n"})
    sync(repository)

    assert analysis_times() == first | {head: repository.pulls.get().revision.analysed_at}


def test_a_push_that_mends_a_finding_clears_it(hosted):
    remote = hosted.open_pull({"data.json": "{\n"})
    remote.edit(body="Adds the data that the importer reads at start.")
    repository = follow(hosted)
    assert repository.pulls.get().revision.findings.exists()

    remote.push({"data.json": "{}\n"})

    assert not sync(repository).pulls.get().revision.findings.exists()


def test_the_most_recently_active_are_analysed_first(hosted):
    pulls = hosted.open_pulls(3)
    pulls[0].comment("bob")

    analysed = follow(hosted).pulls.order_by("revision__analysed_at")

    assert [pull.number for pull in analysed] == [1, 3, 2]


def test_merging_the_base_in_does_not_add_other_peoples_changes(hosted):
    remote = hosted.open_pull({"mine.txt": "Mine.\n"})
    repository = follow(hosted)
    theirs = {"theirs.txt": "Theirs.\n"}
    remote.head = hosted.write(
        remote.ref, [remote.head, hosted.commit(theirs)], theirs, "Merge main", "author"
    )

    pull = sync(repository).pulls.get()

    assert (pull.head, pull.paths) == (remote.head, ["mine.txt"])


@pytest.fixture
def backport(hosted):
    hosted.create_branch("release")
    hosted.commit({"version.txt": "1\n"}, branch="release")
    return hosted.open_pull({"fix.txt": "Fixed.\n"}, base="release")


def test_a_change_is_set_against_its_own_base_branch(hosted, backport):
    assert follow(hosted).pulls.get().paths == ["fix.txt"]


def test_retargeting_analyses_the_same_head_against_the_new_base(hosted, backport):
    repository = follow(hosted)
    backport.retarget("main")

    pull = sync(repository).pulls.get()

    assert pull.paths == ["fix.txt", "version.txt"]
    assert pull.events.get(kind="retargeted").subject == "main"


def test_a_deleted_base_branch_gives_way_to_the_default_one_and_says_so(hosted, backport):
    hosted.delete_branch("release")

    assert "`release` is gone" in follow(hosted).pulls.get().revision.not_checked[0]


def test_one_with_no_common_history_fails_alone(hosted):
    _, stranger = hosted.open_pulls(2)
    stranger.lose_ref()
    stranger.head = hosted.write(stranger.ref, [], {"other.txt": "Other.\n"}, "Start afresh", "author")

    pulls = follow(hosted).pulls.order_by("number")

    assert [pull.analysis for pull in pulls] == ["done", "failed"]
    assert (pulls[1].stage, pulls[1].revision.error) == (
        "needs_reviewer",
        "It shares no history with main. Rebase it.",
    )


def test_one_whose_commit_cannot_be_had_fails_alone(hosted):
    _, lost = hosted.open_pulls(2)
    lost.lose_ref()
    hosted.collect_garbage()

    pulls = follow(hosted).pulls.order_by("number")

    assert [pull.analysis for pull in pulls] == ["done", "failed"]
    assert "does not give the commit" in pulls[1].revision.error


def test_a_long_git_outage_does_not_use_up_the_tries(site, hosted):
    hosted.open_pull()
    repository = add(hosted)
    site.inject(faults.unavailable, on="git")
    for _ in range(4):
        sync(repository)
    assert "having trouble" in repository.pulls.get().revision.error

    site.recover()

    assert sync(repository).pulls.get().analysis == "done"


def test_a_deleted_mirror_is_made_again(hosted, settings):
    remote = hosted.open_pull({"a.txt": "A\n"})
    repository = follow(hosted)
    shutil.rmtree(settings.DATA_DIR / "mirrors")
    remote.push({"b.txt": "B\n"})

    assert sync(repository).pulls.get().paths == ["a.txt", "b.txt"]


def test_a_closed_one_is_analysed_only_when_it_reopens(hosted):
    remote = hosted.open_pull()
    remote.close()
    repository = follow(hosted)
    assert not repository.pulls.get().is_analysed

    remote.reopen()

    assert sync(repository).pulls.get().is_analysed
