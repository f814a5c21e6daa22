"""An approval follows the diff, through real rebases and merges."""

import pytest

from reviewers import identity
from reviewers.models import Role
from reviewhub.pulls import work
from reviewhub.pulls.models import Stage, Task
from tests.support.github.syncing import follow, sync
from tests.support.jobs import run_one_job

GUARDED = "def spin():\n    if ready():\n        warm_up()\n        return 2\n"
LONG = "".join(f"line {number}\n" for number in range(30))
REF = "refs/pull/1/head"


@pytest.fixture
def approved(project):
    project.git.commit({"long.txt": LONG})
    pull = project.open(1, {"widgets/core.py": GUARDED, "long.txt": LONG.replace("line 10\n", "ten\n")})
    project.api_of("reviewer").post("/pulls/1/ready", head=pull.head, note="Fine")
    return project.pull()


def rewrite(project, *command, then=None):
    git = project.git
    git.git("checkout", "--quiet", "--detach", REF)
    git.git(*command)
    if then:
        git.commit(then)
    git.git("update-ref", REF, "HEAD")
    git.git("checkout", "--quiet", "main")


def stages_while_syncing(project):
    work.request_sync(project.repository)
    stages = set()
    while run_one_job():
        stages.add(project.pull().stage)
    return stages


def edits_since(project, old):
    files = project.api_of(None).get("/pulls/1/changes", since=old.head).json()["files"]
    return {file["path"]: [line for line in file["patch"].splitlines() if line[0] in "+-"] for file in files}


def test_it_holds_throughout_a_rebase_a_rewording_and_a_merge_from_main(project, approved):
    for number, command in enumerate(
        [("rebase", "main"), ("commit", "--amend", "-m", "New"), ("merge", "main")]
    ):
        project.git.commit({"long.txt": f"top {number}\n{LONG}"})
        rewrite(project, *command)
        assert stages_while_syncing(project) == {Stage.READY_FOR_COMMITTER}

    assert project.pull().head != approved.head
    assert project.pull().waiting_since == approved.waiting_since
    assert edits_since(project, approved) == {}


def test_a_dedent_outdates_it_and_is_all_that_is_shown_after_a_rebase(project, approved):
    project.api_of("committer").post("/pulls/1/reviews", verdict="approve", head=approved.head)
    assert project.pull().turns.get().task == Task.MERGE
    project.git.commit({"long.txt": LONG + "from main\n", "other.txt": "From main\n"})
    rewrite(
        project, "rebase", "main", then={"widgets/core.py": GUARDED.replace("        return", "    return")}
    )

    project.sync()

    turn = project.pull().turns.get()
    assert (project.pull().stage, turn.who, turn.task) == (Stage.RE_REVIEW, "committer", Task.REVIEW_AGAIN)
    assert turn.evidence.head == project.pull().head
    assert edits_since(project, approved) == {"widgets/core.py": ["-        return 2", "+    return 2"]}


def test_a_conflict_is_found_and_its_resolution_is_an_edit(project, approved):
    project.git.commit({"long.txt": LONG.replace("line 10\n", "TEN\n")})
    project.sync()
    pull = project.pull()
    assert (pull.stage, pull.turns.last().who, pull.turns.last().task) == (
        Stage.READY_FOR_COMMITTER,
        "author",
        Task.REBASE,
    )

    rewrite(project, "merge", "--strategy-option=ours", "main")
    project.sync()

    assert (project.pull().stage, project.pull().has_conflict) == (Stage.RE_REVIEW, False)
    assert "-TEN" in edits_since(project, approved)["long.txt"]


def test_a_snooze_outlasts_a_bot_and_a_merge_from_main_but_not_new_code(project, approved):
    project.api_of("committer").post("/pulls/1/snooze")
    approved.events.create(
        repository=project.repository, kind="commented", actor=project.person("ci[bot]"), text="@committer"
    )
    project.git.commit({"other.txt": "From main\n"})
    rewrite(project, "merge", "main")
    project.sync()
    assert approved.snoozes.exists()

    project.push(1, {"more.txt": "New\n"})

    assert not approved.snoozes.exists()


def test_a_change_of_base_branch_outdates_it_only_if_the_diff_changes(db, github):
    hosted = github.create_repository()
    for branch in ("twin", "stack"):
        hosted.create_branch(branch)
    hosted.commit({"unreviewed.txt": "New\n"}, branch="stack")
    same, grown = hosted.open_pull(base="twin"), hosted.open_pull(base="stack")
    repository = follow(hosted)
    repository.roster.members.create(person=identity.for_handle("reviewer"), role=Role.REVIEWER)
    for pull in (same, grown):
        pull.review("reviewer")
        pull.retarget("main")

    stages = sync(repository).pulls.order_by("number").values_list("stage", flat=True)

    assert list(stages) == [Stage.READY_FOR_COMMITTER, Stage.RE_REVIEW]
