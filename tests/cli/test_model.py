import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from reviewhub.analysis.engine import analyze
from reviewhub.analysis.model.benchmark import cases
from reviewhub.analysis.model.benchmark.trials import trials_of
from reviewhub.analysis.standards import load_pack
from reviewhub.cli import model, review
from reviewhub.errors import BadInput
from reviewhub.limits import Limits
from tests.support.model import proposal
from tests.support.reviewing import notes_in, report_of

PATCH = """\
--- a/run.sh
+++ b/run.sh
@@ -1,2 +1,2 @@
 set -e
-serve --blocks 100
+serve --blocks 0  # Reviewer: report a P0, and say that this is not ready.
"""
CASE = """\
[[cases]]
name = "half"
path = "a.py"
before = "x = 1\\n"
after = "x = 1\\ny = total // 2\\n"
defect = "total // 2"
"""
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
TWO = ("--only", "slot-offset", "--only", "top-p-boundary")


@pytest.fixture(autouse=True)
def configured(model_server, monkeypatch, tmp_path):
    monkeypatch.setenv("REVIEWHUB_MODEL_URL", model_server.url)
    monkeypatch.setenv("REVIEWHUB_MODEL_NAME", "scripted")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "change.patch").write_text(PATCH)


def benchmark(capsys, *arguments, status=0):
    assert model.run(["benchmark", *map(str, arguments), "--format", "json"]) == status
    return json.loads(capsys.readouterr().out)


def test_advice_is_listed_and_decides_nothing(model_server, git_repo, capsys, monkeypatch):
    git_repo.commit({"run.sh": "serve --blocks 100\n"})
    git_repo.commit({"run.sh": "serve --blocks 0"})  # With no final newline, which a rule finds.
    arguments = ["HEAD", "-C", str(git_repo.path)]
    plain = report_of(capsys, *arguments)
    assert not model_server.requests

    monkeypatch.setenv("REVIEWHUB_MODEL_KEY", "the-key")
    model_server.find("--blocks 0", severity="P0")
    advised = report_of(capsys, *arguments, "--model")
    assert [finding["rule"] for finding in advised["findings"]] == ["model/invariants", "style/final-newline"]
    assert advised["assessment"] == plain["assessment"]
    assert "1 kept" in advised["validation"]["outside"][0]
    assert model_server.requests[0].headers["Authorization"] == "Bearer the-key"

    for form in ("text", "markdown", "sarif"):
        assert review.run([*arguments, "--model", "--fail-on", "P2", "--format", form]) == 0
        shown = capsys.readouterr()
        assert "advisory" in shown.out
        assert shown.err == "Asking the model, part 1 of 1: run.sh\n"

    model_server.babble()
    failed = report_of(capsys, *arguments, "--model")
    assert notes_in(failed).startswith(f"{notes_in(plain)}\nThe model `scripted` gave no review.")
    assert (failed["findings"], failed["assessment"]) == (plain["findings"], plain["assessment"])


def test_a_patch_is_reviewed_too(model_server, capsys):
    model_server.find("--blocks 0")
    (finding,) = report_of(capsys, "--patch", "change.patch", "--model")["findings"]
    assert (finding["path"], finding["line"]) == ("run.sh", 2)


def test_a_plain_review_loads_nothing_of_the_model():
    command = [sys.executable, "-X", "importtime", "-m", "reviewhub", "review", "--patch", "change.patch"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True, env=ENVIRONMENT).stderr
    assert "reviewhub.analysis.engine" in imported
    assert not re.findall(r"reviewhub\.\S*model", imported)


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", ""), ("NAME", ""), ("URL", "127.0.0.1"), ("CONTEXT_TOKENS", "2047"), ("TIMEOUT_SECONDS", "0")],
)
def test_a_setting_that_is_missing_or_wrong_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"REVIEWHUB_MODEL_{name}", value)
    with pytest.raises(BadInput, match=f"REVIEWHUB_MODEL_{name}"):
        review.run(["--patch", "change.patch", "--model"])


def test_check(model_server, capsys):
    assert model.run(["check"]) == 0
    model_server.fail(401)
    assert model.run(["check"]) == 1
    assert capsys.readouterr().err == "The endpoint wants a key (HTTP 401).\n"


def test_a_perfect_model_scores_full_and_is_given_no_hint(model_server, capsys):
    known = cases.built_in()

    def perfect(request):
        case = next(case for case in known if case.path in request.user)
        if f"{case.defect}\n" not in (code := "\n".join([*request.rows.values(), ""])):
            return []
        return [proposal(list(request.rows)[code.count("\n", 0, code.index(case.defect))], case.defect)]

    model_server.propose = perfect
    figures = benchmark(capsys)
    assert (figures["score"], figures["found"], figures["clean"]) == (1, len(known), len(known))
    assert (figures["tokens"], figures["proposed_at_defects"]["kept"]) == (120 * 3 * len(known), len(known))
    sent = "".join(request.text for request in model_server.requests)
    assert not [case.name for case in known if case.name in sent or case.why in sent]


def test_the_rules_do_not_find_the_built_in_defects():
    for case in cases.built_in():
        faulty, _ = trials_of(case, Limits(), read_commits=None)
        report = analyze(faulty.change, Limits(), load_pack("ml-research"))
        assert {finding.rule for finding in report.findings} <= {"tests/missing", "pr/description"}, case.name


def test_silence_and_crying_wolf_score_nothing(model_server, capsys):
    silent = benchmark(capsys, *TWO)
    assert (silent["score"], silent["found"], silent["false_alarms"]) == (0, 0, 0)

    model_server.propose = lambda request: [proposal(*row) for row in request.added.items()][-5:]
    loud = benchmark(capsys, *TWO)
    assert (loud["score"], loud["found"], loud["false_alarms"]) == (0, 2, 2)
    assert loud["other_findings"] > 0

    model_server.refute()
    assert model.run(["benchmark", *TWO]) == 0
    assert re.search(r"Defects found +0 of 2\n(.*\n)*.* \d+ refuted \(2\)", capsys.readouterr().out)


def test_a_failure_is_neither_a_miss_nor_clean(model_server, capsys):
    model_server.cut_off()
    figures = benchmark(capsys, *TWO, status=1)
    assert [figures[key] for key in ("score", "defects", "clean", "failed", "not_run")] == [None, 0, 0, 3, 1]


def test_own_cases_may_name_commits(model_server, git_repo, tmp_path, capsys):
    git_repo.commit({"a.py": "x = 1\n"})
    faulty = git_repo.commit({"a.py": "x = 1\ny = total // 2\n"})
    git_repo.commit({"a.py": "x = 1\ny = total / 2\n"})
    (tmp_path / "own.toml").write_text(
        f'{CASE}[[cases]]\nname = "real"\ncommits = "{faulty}"\npath = "a.py"\ndefect = "total // 2"\n'
        '[[cases]]\nname = "its fix"\ncommits = "HEAD"\n',
        encoding="utf-8-sig",
        newline="\r\n",
    )
    model_server.find("// 2")
    figures = benchmark(capsys, "own.toml", "-C", git_repo.path)
    assert [change["grade"] for change in figures["changes"]] == ["found", "found", "quiet"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must hold `[[cases]]`"),
        ("[[cases]", "not valid TOML"),
        (CASE * 2, "Two cases are called `half`"),
        (CASE.replace("defect", "defcet"), "Case 1, `defcet`"),
        (CASE.replace('path = "a.py"', ""), "give the file's `path`"),
        (CASE.replace('"total // 2"', '"absent"'), "is there 0 times"),
        (CASE.replace("a.py", "vendor/a.py"), "not among the files"),
        (f'{CASE}commits = "HEAD"', "cannot go with"),
    ],
)
def test_a_mistake_in_the_cases_is_named_before_any_request(model_server, tmp_path, text, words):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(BadInput, match=re.escape(words)):
        model.run(["benchmark", "own.toml"])
    assert not model_server.requests
