import json

import pytest

from reviewhub.cli import review
from reviewhub.errors import BadInput
from tests.support.pushing import ASSERT, EVAL, checked, constants, module, rules_of, unsafe
from tests.support.reviewing import report_of

A, B = "app/a.py", "app/b.py"
OFF = '[rules]\n"docs/missing-usage" = "off"\n'


@pytest.fixture
def old_head(git_repo, monkeypatch):
    """Of a branch that has since been rebased, with a file renamed, a finding fixed and another added."""
    monkeypatch.chdir(git_repo.path)
    git_repo.commit({"app/__init__.py": "", ".reviewhub.toml": OFF})
    head = git_repo.push_pull(1, {A: module(constants(5), checked(), unsafe())})
    git_repo.commit({"app/theirs.py": unsafe("exec")})
    git_repo.git("checkout", "--quiet", "-b", "topic")
    git_repo.commit({B: module(constants(6), checked(), unsafe("float")), "data.json": "{\n"})
    return head


def test_the_current_branch_is_set_against_its_head_from_before_a_rebase(old_head, capsys):
    report = report_of(capsys, "--since", old_head[:8])

    assert {each["rule"]: each["status"] for each in report["findings"]} == {
        "code/syntax-error": "new",
        ASSERT: "open",
    }
    assert (report["since"], rules_of(report["resolved"])) == (old_head, [EVAL])
    assert report["renamed"] == [{"from": A, "to": B}]


def test_every_format_says_it(old_head, capsys):
    def printed(form):
        assert review.run(["main..topic", "--since", old_head, "--format", form]) == 0
        return capsys.readouterr().out

    text, markdown, (run,) = printed("text"), printed("markdown"), json.loads(printed("sarif"))["runs"]

    assert f"Since {old_head[:8]}\n1 fixed, 1 still open, 1 new. Renames followed: `{A}` to `{B}`." in text
    assert f"Improvements made\n- [P1] `eval` can run code from its input · `{A}:15`" in text
    assert all(f"## {each}\n" in markdown for each in ("Improvements made", "What remains", "What is new"))
    assert {each["ruleId"]: each["baselineState"] for each in run["results"]} == {
        "code/syntax-error": "new",
        ASSERT: "unchanged",
        EVAL: "absent",
    }


def test_what_is_no_earlier_head_is_refused(old_head, git_repo, tmp_path):
    stranger = git_repo.git("commit-tree", "-m", "Afresh", "HEAD^{tree}")
    (patch := tmp_path / "change.patch").write_text(git_repo.git("diff", "main", "topic") + "\n")
    cases = {
        "There is no commit 'nowhere'": ["--since", "nowhere"],
        "There is no commit ''": ["--since", ""],
        "is part of `main`": ["--since", "main"],
        "shares no history": ["--since", stranger],
        "A patch has no earlier head": ["--patch", str(patch), "--since", old_head],
    }

    for message, arguments in cases.items():
        with pytest.raises(BadInput, match=message):
            review.run(arguments)


def test_a_pull_requests_head_from_before_a_force_push_is_fetched(
    anonymous_github, monkeypatch, tmp_path, capsys
):
    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", anonymous_github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    remote = anonymous_github.create_repository().open_pull({A: unsafe()})
    old_head, url = remote.head, f"{anonymous_github.url}/acme/widgets/pull/1"
    remote.force_push({A: unsafe("float")})

    assert rules_of(report_of(capsys, url, "--since", old_head)["resolved"]) == [EVAL]
    with pytest.raises(BadInput, match="gives no commit"):
        review.run([url, "--since", "1" * 40])
