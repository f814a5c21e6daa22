"""Checks, conflicts and labels: what changes on GitHub without counting as an update."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewers import identity
from tests.support.github import faults
from tests.support.github.syncing import add, make_sweep_due, read

pytestmark = pytest.mark.django_db


@pytest.fixture
def hosted(github):
    with github.earlier(days=1):
        hosted = github.create_repository()
        hosted.open_many([({"notes.txt": f"{number}\n"}, "author") for number in range(3)])
    return hosted


def ci_of(repository):
    return list(repository.pulls.order_by("number").values_list("ci", flat=True))


def runs_of(repository, head):
    return [(run.name, run.state) for run in repository.pulls.get(number=1).checks.get(head=head).runs]


def test_every_kind_of_run_is_read_to_the_last_page(github, hosted):
    remote, github.largest_page = hosted.pulls[1], 3
    hosted.required_checks = {"QUEUED", "docs"}
    expected = {
        "SKIPPED": "passed",
        "NEUTRAL": "passed",
        "TIMED_OUT": "failed",
        "ACTION_REQUIRED": "failed",
        "STALE": "cancelled",
        "QUEUED": "running",
    }
    for state in expected:
        remote.checks.run(state, state, url="javascript:alert(1)")
    remote.checks.status("docs", "ERROR")
    remote.checks.run("ReviewHub", "FAILURE")

    runs = read(add(hosted)).pulls.get(number=1).checks.get().runs

    assert {run.name: run.state for run in runs} == expected | {"docs": "failed"}
    assert {run.name for run in runs if run.is_required} == hosted.required_checks
    assert [run.name for run in runs if run.url] == ["docs"]


def test_r14_cancelled_is_not_failed(hosted):
    for state in ("CANCELLED", "CANCELLED", "SUCCESS"):
        hosted.pulls[1].checks.run("tests", state)
    hosted.pulls[2].checks.run("tests", "CANCELLED")
    hosted.pulls[3].checks.run("tests", "FAILURE")

    repository = read(add(hosted))

    assert ci_of(repository) == ["passed", "not_run", "failed"]
    assert repository.pulls.get(turns__task="fix_ci").number == 3


def test_r15_a_shut_gate_or_a_forks_waiting_run_needs_permission(github, hosted):
    gated, forked, allowed = hosted.pulls.values()
    for remote in (forked, allowed):
        remote.checks.status("docs")
    gated.checks.run("pre-run-check", "FAILURE")
    repository = add(hosted)
    repository.workflow = {"permission_checks": ["pre-run-check"]}
    repository.save()
    read(repository)
    forked.checks.workflow("Tests")
    allowed.checks.workflow("Tests")
    allowed.checks.workflow("Tests", "SUCCESS")

    assert ci_of(read(repository)) == ["needs_permission", "needs_permission", "passed"]
    assert set(repository.pulls.values_list("stage", flat=True)) == {"needs_reviewer"}
    assert not repository.pulls.filter(turns__task="fix_ci").exists()


def test_r16_a_conflict_is_nobodys_until_github_is_sure(github, hosted):
    remote, repository = hosted.pulls[1], add(hosted)
    repository.roster.members.create(person=identity.for_handle("reviewer"), role="reviewer")
    with github.earlier(hours=1):
        remote.review("reviewer")
    read(repository)
    remote.mergeable = "UNKNOWN"
    assert not read(repository).pulls.filter(turns__task="rebase").exists()

    remote.mergeable = "CONFLICTING"

    pull = read(repository).pulls.get(turns__task="rebase", turns__person__handle="author")
    assert (pull.number, pull.stage) == (1, "ready_for_committer")


def test_only_what_changed_is_fetched_and_written(github, hosted):
    slow = [remote.checks.run("slow", "QUEUED") for remote in hosted.pulls.values()]
    for remote in hosted.pulls.values():
        remote.checks.run("lint", "FAILURE")
    repository = read(add(hosted))
    with CaptureQueriesContext(connection) as queries:
        read(repository)
    touched = [q["sql"] for q in queries if not q["sql"].startswith("SELECT") or "FOR NO KEY" in q["sql"]]
    assert not [sql for sql in touched if "pulls_pullrequest" in sql or "pulls_headchecks" in sql]
    slow[0].state = slow[2].state = "FAILURE"
    github.requests.clear()

    read(repository)

    assert github.api_calls == ["repository", "Board", "Pulse", "Runs"]
    assert {value for name, value in github.requests[-1].query.items() if name[0] == "p"} == {1, 3}
    assert runs_of(repository, hosted.pulls[1].head) == [("slow", "failed"), ("lint", "failed")]


def test_an_old_head_keeps_its_failures_and_what_ended_them(hosted):
    remote, repository = hosted.pulls[1], add(hosted)
    red = remote.head
    remote.checks.run("lint")
    remote.checks.status("tests", "FAILURE")
    read(repository)
    remote.checks.status("tests")
    read(repository)
    green = remote.push({"more.txt": "More.\n"})
    remote.checks.run("lint")
    read(repository)
    remote.push({"more.txt": "Still more.\n"})

    assert runs_of(read(repository), red) == [("tests", "failed"), ("tests", "passed")]
    assert not repository.pulls.filter(checks__head=green).exists()


def test_an_optional_failure_stays_optional_on_an_old_head(hosted):
    remote, hosted.required_checks = hosted.pulls[1], {"tests"}
    remote.checks.run("tests")
    remote.checks.run("docs", "FAILURE")
    before = read(add(hosted)).pulls.get(number=1)
    remote.push({"more.txt": "More.\n"})

    assert read(before.repository).pulls.get(number=1).waiting_since == before.waiting_since


def test_red_on_the_default_branch_stands_until_a_new_tip_passes(github, hosted):
    hosted.pulls[1].checks.run("tests", "FAILURE")
    hosted.checks_of(hosted.branches["main"]).run("tests", "FAILURE")
    repository = read(add(hosted))
    assert ci_of(repository) == ["failed_on_base", "not_run", "not_run"]
    run = hosted.checks_of(hosted.commit({"fix.txt": "Fixed.\n"})).run("tests", "IN_PROGRESS")
    waiting = read(repository)
    assert (waiting.default_branch_checks, waiting.staging_epoch) == (
        {"tests": "failed"},
        repository.staging_epoch,
    )

    run.state = "SUCCESS"

    mended = read(repository)
    assert mended.default_branch_checks == {"tests": "passed"}
    assert mended.staging_epoch > repository.staging_epoch


def test_an_older_enterprise_server_gives_checks_too(github, hosted):
    github.inject(faults.older_server)
    remote = hosted.pulls[1]
    remote.checks.run("lint", "FAILURE")
    slow = remote.checks.run("slow", "IN_PROGRESS")
    repository = read(add(hosted))
    slow.state = "SUCCESS"

    assert runs_of(read(repository), remote.head) == [("lint", "failed"), ("slow", "passed")]
    github.requests.clear()
    assert read(repository).sync.error == ""
    assert "Runs" not in github.api_calls


def test_a_head_whose_checks_time_out_stops_no_other(github, hosted):
    repository = read(add(hosted))
    for remote in hosted.pulls.values():
        remote.checks.run("tests")
    github.inject(faults.unreadable(hosted.pulls[3]), on="Runs")
    github.inject(faults.field_error("checkSuites", "FORBIDDEN"))
    assert ci_of(read(repository)) == ["passed", "passed", ""]

    github.recover()

    assert ci_of(read(repository)) == ["passed"] * 3


def test_what_only_a_token_gives_goes_with_the_token(hosted, settings):
    remote = hosted.pulls[1]
    remote.review("bob", on="app.py")
    remote.checks, remote.mergeable = "FAILURE", "CONFLICTING"
    remote.review_decision, remote.merges_itself = "APPROVED", True
    hosted.checks_of(hosted.branches["main"]).run("tests")
    repository = read(add(hosted))
    settings.GITHUB_TOKEN = ""

    pull = read(repository).pulls.get(number=1)

    assert (pull.ci, pull.github_gate, pull.merges_itself, pull.open_threads) == ("", "", False, 0)
    assert (pull.has_conflict, pull.checks.count(), pull.repository.default_branch_checks) == (None, 0, {})


def test_the_daily_sweep_reads_every_label_and_which_checks_are_required(hosted):
    hosted.labels = ["bug", "old"]
    hosted.pulls[1].checks.run("tests")
    hosted.pulls[1].checks.run("docs", "FAILURE")
    repository = read(add(hosted))
    assert ([label.name for label in repository.labels.all()], ci_of(repository)[0]) == (
        ["bug", "old"],
        "failed",
    )
    hosted.labels, hosted.required_checks = ["bug", "new"], {"tests"}
    make_sweep_due(repository)

    read(repository)

    assert ([label.name for label in repository.labels.all()], ci_of(repository)[0]) == (
        ["bug", "new"],
        "passed",
    )
