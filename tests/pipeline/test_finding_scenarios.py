"""Ways in which other review bots have misled people."""

from dataclasses import replace

import pytest

from reviewhub.analysis import engine
from reviewhub.cli import review
from reviewhub.git.command import GitTimeout
from tests.support.github.messages import Response
from tests.support.github.syncing import follow
from tests.support.pages import Page
from tests.support.pushing import ASSERT, EVAL, checked, constants, module, rules_of, unsafe

PAGE = "/acme/widgets/pull/1"


def test_files_left_out_and_a_failed_analyzer_are_counted_and_named(project, settings, monkeypatch, capsys):
    """40 files, of which 12 have no patch, and one analyzer times out."""

    def time_out(scope):
        raise GitTimeout("git took too long.")

    run = engine._run
    monkeypatch.setattr(
        engine,
        "_run",
        lambda rule, *rest: run(replace(rule, check=time_out) if rule.id == EVAL else rule, *rest),
    )
    settings.LIMITS = replace(settings.LIMITS, file_bytes=200)
    monkeypatch.setenv("REVIEWHUB_MAX_FILE_BYTES", "200")
    large = {f"notes/large{number}.txt": "Long.\n" * 35 for number in range(12)}
    project.open(1, large | {f"notes/small{number}.txt": "Short.\n" for number in range(28)})

    api = project.api_of(None).get("/pulls/1")
    review.run(["main..refs/pull/1/head", "-C", str(project.git.path)])
    page, command = Page.at(project.browser_of(None), PAGE).text, capsys.readouterr().out

    for text in (page, api.text, command):
        assert "28 of 40 files checked, 1 analyzer failed" in text
        assert f"{EVAL} did not finish" in text.replace("`", "")
        assert all(path in text for path in large)
    assert api.json()["report"]["assessment"]["ready"] == "incomplete"
    assert all("Ready to merge? Incomplete" in text for text in (page, command))


def test_a_dismissal_moves_with_its_line_while_another_finding_is_fixed(project):
    path = "widgets/shapes.py"
    pull = project.open(1, {path: module(constants(36), checked(), unsafe())})
    dismissed = pull.revision.findings.get(rule=ASSERT)
    assert (dismissed.severity, dismissed.places[0].line) == ("P2", 40)
    project.api_of("reviewer").post(f"/pulls/1/findings/{dismissed.fingerprint}/dismiss", reason="Meant")
    others = set(pull.revision.findings.exclude(rule=EVAL).values_list("fingerprint", flat=True))

    project.push(1, {path: module(constants(46), checked(), unsafe("float"))})

    report = project.api_of(None).get("/pulls/1").json()["report"]
    (kept,) = [finding for finding in report["findings"] if finding["rule"] == ASSERT]
    assert (kept["line"], kept["status"]) == (50, "dismissed")
    assert [(each["rule"], each["severity"]) for each in report["resolved"]] == [(EVAL, "P1")]
    assert sorted(finding["fingerprint"] for finding in report["findings"]) == sorted(others)
    assert "Since the last push 1 fixed" in Page.at(project.browser_of(None), PAGE).text


@pytest.mark.django_db
def test_a_change_too_large_for_githubs_diffs_comes_from_the_mirror(github, settings, client):
    def refuse_diffs(request, usual):
        is_diff = "diff" in request.headers.get("accept", "") or request.path.endswith((".diff", "/files"))
        return Response.refusal(406, "The diff is too large") if is_diff else usual()

    github.inject(refuse_diffs)
    settings.LIMITS = replace(settings.LIMITS, change_files=440)
    hosted = github.create_repository()
    hosted.commit({".reviewhub.toml": '[areas]\nTables = { paths = ["/tables/"] }\n'})
    tables = {f"tables/{number:03}.txt": f"{number}\n" for number in range(449)}
    hosted.open_pull({"app.py": "def broken(:\n"} | tables)

    pull = follow(hosted).pulls.get()

    shown = client.get("/api/v1/repos/acme/widgets/pulls/1").json()
    report = shown["report"]
    assert (shown["stage"], len(report["files"])) == ("needs_reviewer", 450)
    assert shown["areas"] == ["Tables"]
    assert "code/syntax-error" in rules_of(report["findings"])
    assert (pull.analysis, "440 of 450 files checked" in report["summary"]) == ("partial", True)
    assert "`tables/448.txt`" in report["validation"]["not_checked"][0]


def test_a_test_that_only_moves_is_no_finding_and_both_its_paths_route(project):
    test = "from widgets.core import spin\n\n\ndef test_spin():\n    assert spin() == 1\n"
    owners = "/tests/old/ @reviewer\n/tests/new/ @second-reviewer\n"
    project.git.commit({"tests/old/test_a.py": test, "CODEOWNERS": owners})

    project.open(1, {"tests/old/test_a.py": None, "tests/new/test_a.py": test})

    shown = project.api_of(None).get("/pulls/1").json()
    assert (shown["analysis"], shown["report"]["findings"]) == ("done", [])
    assert {each["handle"]: each["reasons"] for each in shown["suggestions"]} == {
        "reviewer": ["Code owner of /tests/old/"],
        "second-reviewer": ["Code owner of /tests/new/"],
    }
