"""`rules`, `standards` and `add --standards`."""

import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command

from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import Choice
from reviewhub.cli import rules, standards
from reviewhub.errors import BadInput
from reviewhub.pulls.models import Repository
from reviewhub.pulls.standards import choice_of
from tests.support.github.syncing import follow

DRAFT = """
rules."tests/missing" = "off"
rules."code/syntax-error" = { severity = "P1", exclude = "old/" }
rules."team/no-foo" = { title = "No \\u001b[2Jfoo", why = "W", how = "H", text = "foo" }
rules."team/tag" = { title = "No tag", why = "W", how = "H", title_needs = '^\\[' }
checklists.notes = { paths = "b.txt", questions = "Why?" }
"""


@pytest.fixture
def draft(tmp_path):
    (path := tmp_path / "draft.toml").write_text(DRAFT)
    return str(path)


@pytest.fixture
def history(git_repo):
    """Three changes on main, one of them a merge of two commits. Another branch is checked out."""
    git_repo.commit({"start.txt": "foo\n"})
    git_repo.commit({"a.txt": "foo\n"}, "Direct \x1b[2J")
    git_repo.push_pull(1, {"b.txt": "foo\n"})
    git_repo.push_pull(1, {"c.txt": "foo\n"}, onto="refs/pull/1/head")
    git_repo.commit({"d.txt": "Clean.\n"})
    git_repo.git("merge", "--no-ff", "--message=Merged", "refs/pull/1/head")
    git_repo.git("checkout", "-b", "unmerged")
    git_repo.commit({"e.txt": "foo\n"})
    return str(git_repo.path)


def run_standards(*arguments):
    return standards.run(standards.parse(list(arguments)))


def by_id(output):
    return {rule["id"]: rule for rule in json.loads(output)["rules"]}


def test_rules_lists_the_built_in_ones_or_those_of_some_standards(capsys, draft):
    rules.run([])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == sorted(RULES)

    rules.run(["--standards", draft, "--format", "json"])

    listed = by_id(capsys.readouterr().out)
    assert "tests/missing" not in listed
    assert (listed["code/syntax-error"]["severity"], listed["code/syntax-error"]["exclude"]) == (
        "P1",
        ["old/"],
    )
    assert not listed["team/no-foo"]["built_in"]


def test_a_rules_id_prints_its_help(capsys, draft):
    for rule in ("tests/missing", "team/no-foo"):
        rules.run([rule, "--standards", draft])

    output = capsys.readouterr().out
    assert "tests/missing (P1 High, off in these standards)" in output
    assert "- a line that matches `foo`\n\nWhy it matters: W" in output
    assert "\x1b" not in output
    with pytest.raises(BadInput, match="Did you mean `tests/missing`"):
        rules.run(["missing"])


def test_a_trial_counts_the_default_branchs_own_steps(capsys, draft, history):
    run_standards("try", draft, "-C", history, "--format", "json")

    output, progress = capsys.readouterr()
    result, fired = json.loads(output), by_id(output)["team/no-foo"]
    assert (result["changes"], result["with_findings"], result["branch"]) == (3, 2, "main")
    assert (fired["ran_on"], fired["fired_on"], fired["findings"]) == (3, 2, 3)
    assert [(each["path"], each["line"]) for each in fired["examples"]] == [("b.txt", 1), ("a.txt", 1)]
    assert result["checklists"] == [{"name": "notes", "applied_to": 1}]
    assert progress.startswith("Replaying 3 changes")


def test_a_trial_in_words_tells_never_fired_from_not_run(capsys, draft, history):
    run_standards("try", draft, "-C", history, "--last", "2")

    lines = capsys.readouterr().out.splitlines()
    assert "P2 team/no-foo 1 50% 2" in [" ".join(line.split()) for line in lines]
    assert [line.split(",")[0] for line in lines if "`team/tag`" in line] == ["Not run"]
    assert "\x1b" not in "".join(lines)


def test_bad_input_is_refused(draft, git_repo, tmp_path):
    (broken := tmp_path / "broken.toml").write_text("extend = 1")
    refusals = {
        ("check", str(broken)): "Did you mean `extends`",
        ("try", "vlm"): "Did you mean `vllm`",
        ("try", draft, "--last", "0"): "a number from 1",
        ("try", draft, "-C", ".", "--repo", "a/b"): "not allowed with",
        ("try", draft, "-C", str(tmp_path / "none")): "not a git repository",
        ("try", draft, "-C", str(git_repo.path)): "no commit yet",
        (): "required",
    }

    for arguments, message in refusals.items():
        with pytest.raises(BadInput, match=message):
            run_standards(*arguments)


def test_listing_checking_and_trying_need_no_data_folder(draft, history, tmp_path):
    environment = os.environ | {"REVIEWHUB_DATA_DIR": str(tmp_path / "unused")}

    for arguments in (["rules"], ["standards", "check", draft], ["standards", "try", draft, "-C", history]):
        assert subprocess.check_output([sys.executable, "-m", "reviewhub", *arguments], env=environment)

    assert not (tmp_path / "unused").exists()


@pytest.fixture
def command(db, settings):
    settings.DATA_DIR.mkdir()
    return call_command


def test_add_and_set_choose_the_standards(command, draft, history, tmp_path):
    (broken := tmp_path / "broken.toml").write_text("extend = 1")
    with pytest.raises(BadInput, match="`extend`"):
        command("add", history, "--standards", str(broken))
    assert not Repository.objects.exists()

    command("add", history, "--standards", draft)
    assert choice_of(Repository.objects.get()) == Choice("draft.toml", DRAFT)

    for choice, expected in {"vllm": Choice("vllm"), "auto": None}.items():
        command("standards", "set", choice)
        assert choice_of(Repository.objects.get()) == expected


def test_a_followed_repository_is_tried_with_its_stored_titles(command, capsys, draft, github):
    hosted = github.create_repository()
    hosted.open_pull().merge("squash")
    repository = follow(hosted)
    hosted.commit({"since.txt": "foo\n"})

    command("standards", "try", draft, "--repo", repository.full_name, "--format", "json")

    tried = by_id(capsys.readouterr().out)
    assert (tried["team/tag"]["ran_on"], tried["team/tag"]["fired_on"]) == (1, 1)
    assert tried["team/no-foo"]["fired_on"] == 1
