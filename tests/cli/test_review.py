import os
import pty
import subprocess
import sys

import pytest

from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import rule
from reviewhub.analysis.standards import Standards
from reviewhub.cli import review
from reviewhub.cli.review import standards
from reviewhub.errors import BadInput
from tests.support.repos import GitRepo
from tests.support.reviewing import notes_in, paths_in, report_of, rules_in

LENIENT = '[rules]\n"code/undefined-name" = "off"\n'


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


@pytest.fixture
def clone(project, tmp_path, monkeypatch):
    """Of `project`, on `feature`."""
    project.git("checkout", "main")
    project.git("clone", ".", str(tmp_path / "clone"))
    clone = GitRepo(tmp_path / "clone")
    clone.git("checkout", "feature")
    monkeypatch.chdir(clone.path)
    return clone


def files_reviewed(capsys, *arguments):
    return paths_in(report_of(capsys, *arguments))


def program(*arguments, python=(), **options):
    command = [sys.executable, *python, "-m", "reviewhub", "review", *arguments]
    return subprocess.run(
        command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60} | options
    )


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

    monkeypatch.setattr(standards, "load_pack", lambda name: Standards(name, (crash,)))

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
        (["HEAD", "--patch", "-"], "not allowed with"),
        (["--patch", "absent.patch"], "cannot be read"),
        (["--patch", "."], "cannot be read"),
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


def test_a_range_with_no_commits_says_so(project, capsys):
    assert "nothing to review" in notes_in(report_of(capsys, "feature..feature~"))


def test_the_default_branch_is_fetched_first(project, clone, capsys):
    project.git("merge", "feature")
    clone.commit({"notes.txt": "More.\n"})

    assert files_reviewed(capsys) == ["notes.txt"]
    assert clone.git("rev-parse", "origin/main") == project.git("rev-parse", "main")


def test_a_remote_of_any_name_is_asked_for_its_default_branch(project, clone, capsys):
    project.git("branch", "--move", "main", "trunk")
    project.git("merge", "feature")
    clone.git("remote", "set-head", "origin", "--delete")
    clone.git("remote", "rename", "origin", "upstream")
    clone.commit({"notes.txt": "More.\n"})

    assert files_reviewed(capsys) == ["notes.txt"]


def test_offline_it_carries_on_with_a_notice(clone, capsys):
    clone.git("remote", "set-url", "origin", "http://me:hunter2@127.0.0.1:9/project.git")

    assert review.run([]) == 0

    out, err = capsys.readouterr()
    assert "src/a.py:1" in out
    assert "`main` could not be fetched" in out
    assert "`main` could not be fetched" in err
    assert "hunter2" not in out + err


def test_uncommitted_changes_are_named_and_not_reviewed(project, capsys):
    (project.path / "draft.py").write_text("(")

    report = report_of(capsys)

    assert paths_in(report) == ["src/a.py"]
    assert "Uncommitted changes are not reviewed: `draft.py`." in notes_in(report)


def test_standards_come_from_the_tip_of_the_base(project, capsys):
    project.git("checkout", "main")
    project.commit({".reviewhub.toml": LENIENT})

    report = report_of(capsys, "main..feature")

    assert "code/undefined-name" not in rules_in(report)
    assert report["validation"]["standards"] == "`.reviewhub.toml` at `main`"
    assert "code/undefined-name" in rules_in(report_of(capsys, "main..feature", "--standards", "default"))


@pytest.mark.parametrize("arguments", [[], ["HEAD"]])
def test_a_change_cannot_switch_off_its_own_rules(project, capsys, arguments):
    project.commit({".reviewhub.toml": LENIENT, "b.py": "b = absent\n"})

    report = report_of(capsys, *arguments)

    assert "code/undefined-name" in rules_in(report)
    assert report["validation"]["standards"] == "the pack `default`"


def test_a_file_of_standards_adds_questions_and_commands(project, capsys, tmp_path):
    file = tmp_path / "ours.toml"
    file.write_text('[checklists.all]\nquestions = "Is it safe?"\ncommands = "make check"\n')

    report = report_of(capsys, "--standards", str(file))

    assert report["open_questions"] == ["Is it safe?"]
    assert report["validation"]["commands"] == ["make check"]


def test_a_mistake_in_the_standards_of_the_base_is_refused(project):
    project.git("checkout", "main")
    project.commit({".reviewhub.toml": "extend = 'default'\n"})

    with pytest.raises(BadInput, match=r"\.reviewhub\.toml at `main`.*Did you mean `extends`"):
        review.run(["main..feature"])


@pytest.mark.parametrize(("form", "sign"), [("markdown", "### [P1]"), ("sarif", '"ruleId": "code/undefined')])
def test_other_formats(project, capsys, form, sign):
    assert review.run(["--format", form]) == 0
    assert sign in capsys.readouterr().out


def test_on_the_default_branch_the_program_exits_with_examples(project):
    project.git("checkout", "main")

    result = program(stdin=subprocess.DEVNULL, text=True)

    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert "`reviewhub review HEAD`" in line


def test_on_the_default_branch_a_terminal_is_asked_and_answered_in_colour(project, monkeypatch):
    project.git("checkout", "main")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"main..feature\n")

    result = program(stdin=terminal, stdout=terminal, stderr=terminal)

    screen = os.read(keyboard, 1_000)
    os.close(keyboard)
    os.close(terminal)
    assert result.returncode == 0
    assert b"What should be reviewed? \x1b[1;35m[P1]" in screen


def test_a_reader_that_leaves_changes_neither_the_status_nor_standard_error(project):
    reader, writer = os.pipe()
    os.close(reader)

    result = program("--fail-on", "P1", stdout=writer)

    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_it_loads_nothing_heavy_and_copes_with_an_ascii_terminal(project, monkeypatch):
    project.commit({"é.py": "b = absent\n"})
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    result = program("HEAD", python=["-X", "importtime"], text=True)

    assert "\\xe9.py:1" in result.stdout
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "reviewhub.analysis.engine" in loaded
    assert not loaded & {"celery", "django", "github", "requests", "rich", "yaml"}
