import json
import subprocess
import sys

import pytest

from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import rule
from reviewhub.analysis.standards import Standards
from reviewhub.cli import review
from reviewhub.errors import BadInput


@pytest.fixture
def project(git_repo, monkeypatch):
    """On the branch `feature`, which has a P1 finding, while `main` has moved on."""
    git_repo.commit({"src/a.py": "a = 1\n"})
    git_repo.git("branch", "feature")
    git_repo.commit({"later.py": "b = 1\n"})
    git_repo.git("checkout", "feature")
    git_repo.commit({"src/a.py": "a = missing\n"})
    monkeypatch.chdir(git_repo.path / "src")
    return git_repo


def files_reviewed(capsys, *arguments):
    assert review.run([*arguments, "--format", "json"]) == 0
    return [file["path"] for file in json.loads(capsys.readouterr().out)["files"]]


@pytest.mark.parametrize("arguments", [[], ["main..feature"], ["main...feature"], ["main.."], ["HEAD"]])
def test_reviews_what_the_branch_adds(project, capsys, arguments):
    assert files_reviewed(capsys, *arguments) == ["src/a.py"]


def test_reviews_the_very_first_commit(project, capsys):
    assert files_reviewed(capsys, "main~") == ["src/a.py"]


def test_the_remote_says_which_branch_is_the_default(project, capsys):
    project.git("branch", "--move", "main", "trunk")
    project.git("update-ref", "refs/remotes/origin/trunk", "trunk")
    project.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")

    assert files_reviewed(capsys) == ["src/a.py"]


def test_paths_are_absolute_only_in_a_work_tree(project, capsys, tmp_path):
    project.git("clone", "--bare", ".", str(tmp_path / "bare"))

    review.run([])
    assert f"File: {project.path.resolve()}/src/a.py:1\n" in capsys.readouterr().out
    review.run(["main..feature", "-C", str(tmp_path / "bare")])
    assert "File: src/a.py:1\n" in capsys.readouterr().out


@pytest.mark.parametrize(("threshold", "status"), [("P0", 0), ("P1", 1), ("p3", 1)])
def test_fail_on_sets_the_exit_status(project, threshold, status):
    assert review.run(["--fail-on", threshold]) == status


@pytest.mark.logs_errors
def test_fail_on_also_fails_when_a_rule_could_not_run(project, monkeypatch):
    @rule("test/crash", Severity.P3)
    def crash(scope):
        raise KeyError

    monkeypatch.setattr(review, "load_pack", lambda name: Standards(name, (crash,)))

    assert review.run([]) == 0
    assert review.run(["--fail-on", "P0"]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-C", "../.."], "not a git repository"),
        (["-C", "absent\nfolder"], "not a git repository"),
        (["main..nope"], "no commit 'nope'"),
        (["@{upstream}"], "no commit"),
        (["^main"], "no commit"),
        (["--", "--output=x"], "no commit"),
        (["--standards", "strict"], "`default`"),
        (["--format", "pdf"], "--help"),
        (["--frobnicate"], "--help"),
    ],
)
def test_bad_input_gets_one_line(project, arguments, message):
    with pytest.raises(BadInput, match=message) as refusal:
        review.run(arguments)

    assert "\n" not in str(refusal.value)


def test_unrelated_histories_are_refused(project):
    project.git("checkout", "--orphan", "other")
    project.commit({})

    with pytest.raises(BadInput, match="share no history"):
        review.run([])


def test_the_edge_of_a_shallow_clone_is_not_taken_for_a_first_commit(project, tmp_path):
    project.git("clone", "--depth=1", project.path.as_uri(), str(tmp_path / "shallow"))

    with pytest.raises(BadInput, match="--deepen"):
        review.run(["HEAD", "-C", str(tmp_path / "shallow")])


def test_on_the_default_branch_the_program_exits_with_examples_and_never_loads_django(project):
    project.git("checkout", "main")
    command = [sys.executable, "-X", "importtime", "-m", "reviewhub", "review"]

    result = subprocess.run(command, capture_output=True, text=True, check=False)

    assert result.returncode == 2
    assert "`reviewhub review HEAD`" in result.stderr.splitlines()[-1]
    assert "django" not in result.stderr
