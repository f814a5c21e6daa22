"""Findings through the pushes to a pull request, as the worker stores them and the doors show them."""

import shutil

import pytest

from reviewhub.analysis.placing import ShownLines
from reviewhub.analysis.report import Finding, FindingSource, Severity
from reviewhub.analysis.secrets import MASK
from reviewhub.pulls import outside
from tests.support.credentials import GITHUB_TOKEN
from tests.support.github.syncing import follow, read, sync
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.pushing import ASSERT, EVAL, checked, constants, module, rules_of, unsafe

A, B = "widgets/a.py", "widgets/b.py"
NOTES = "".join(f"Step {word} of the guide.\n" for word in ("one", "two", "three", "four", "five", "six"))
TOOL, MODEL, REVIEWER = FindingSource.TOOL, FindingSource.MODEL, FindingSource.REVIEWER


def report_of(project):
    return project.api_of(None).get("/pulls/1").json()["report"]


def text_of_page(project):
    return Page.at(project.browser_of(None), "/acme/widgets/pull/1").text


def dismiss(project, fingerprint):
    reply = project.api_of("reviewer").post(f"/pulls/1/findings/{fingerprint}/dismiss", reason="Meant")
    assert reply.status_code == 200


def outline(findings):
    """Of those from elsewhere: the title, and how it stands."""
    return {
        each["title"]: (each["path"], each["line"], "outdated" if each["outdated"] else each["status"])
        for each in findings
        if each["source"] != "rule"
    }


def store(pull, source, lines, *, path="notes.txt", is_complete=True, severity=Severity.P2):
    """A run that finds each title at its line, under a fingerprint that a rename changes."""
    shown = ShownLines(path, "@@ -0,0 +1,9 @@\n" + "".join(f"+Line {number}\n" for number in range(9)))
    findings = [
        Finding(
            *(f"{title}@{path}", "x", severity, title, (shown.place(line),), "What.", "", ""),
            source=source,
            source_name=source.title(),
        )
        for title, line in lines.items()
    ]
    outside.store_run(
        pull, pull.revision, source, source.title(), findings, note="Ran.", is_complete=is_complete
    )


def test_a_dismissal_and_an_answer_outlast_a_rename_new_standards_and_a_return_to_the_old_head(project):
    first = project.open(1, {A: module(checked(), unsafe())})
    prints = dict(first.revision.findings.values_list("rule", "fingerprint"))
    project.push(1, {A: None, B: module(checked("scale"), unsafe())})
    dismiss(project, prints[ASSERT])
    answer = project.api_of("author").post(f"/pulls/1/findings/{prints[EVAL]}/answer", body="It is trusted.")
    assert answer.status_code == 200

    def check(path, since):
        report = report_of(project)
        standing = {each["fingerprint"]: (each["path"], each["status"]) for each in report["findings"]}
        assert standing[prints[ASSERT]] == (path, "dismissed")
        assert standing[prints[EVAL]] == (path, "open")
        assert (report["since"], report["resolved"], report["unverified"]) == (since, [], [])
        assert "It is trusted." in text_of_page(project)

    project.git.commit({".reviewhub.toml": f'[rules]\n"{EVAL}" = "P0"\n'})
    project.sync()
    assert project.pull().p0 == 1
    check(B, since=first.head)
    assert f"Renames followed: {A} to {B} and resize to scale" in text_of_page(project)

    second = project.pull().head
    project.git.git("update-ref", "refs/pull/1/head", first.head)
    project.sync()
    check(A, since=second)


def test_findings_from_elsewhere_are_carried_each_in_its_own_way(project):
    pull = project.open(1, {"notes.txt": NOTES, "gone.txt": "Gone.\n"})
    store(pull, TOOL, {"tool kept": 1, "tool edited": 6, "tool dropped": 2})
    store(pull, TOOL, {"tool deleted": 1}, path="gone.txt", is_complete=False)
    store(pull, MODEL, {"model kept": 1, "model edited": 6, "confirmed": 6}, severity=Severity.P1)
    store(pull, REVIEWER, {"mine kept": 2, "mine edited": 6, "mine fixed": 3}, severity=Severity.P3)
    rows, reviewer = pull.revision.findings, project.person("reviewer")
    rows.filter(title__regex="mine|confirmed").update(vouched_by=reviewer)
    rows.filter(title="mine fixed").update(fixed_by=reviewer)
    dismiss(project, "tool kept@notes.txt")
    assert "marked fixed by reviewer" in text_of_page(project)

    moved = f"token = {GITHUB_TOKEN}\n{NOTES.replace('six', 'seven')}"
    pull = project.push(1, {"notes.txt": None, "guide.txt": moved, "gone.txt": None})

    report = report_of(project)
    assert outline(report["findings"]) == {
        "tool kept": ("guide.txt", 2, "dismissed"),
        "tool dropped": ("guide.txt", 3, "open"),
        "model kept": ("guide.txt", 2, "open"),
        "confirmed": ("guide.txt", 7, "outdated"),
        "mine kept": ("guide.txt", 3, "open"),
        "mine edited": ("guide.txt", 7, "outdated"),
    }
    assert [each["severity"] for each in report["findings"]] == sorted(
        f["severity"] for f in report["findings"]
    )
    assert sum(each["vouched_by"] == "reviewer" for each in report["findings"]) == 3
    assert (list(outline(report["resolved"])), list(outline(report["unverified"]))) == (
        ["tool deleted"],
        ["tool edited"],
    )
    assert pull.revision.findings.get(title="mine kept").places[0].excerpt[0] == (1, f"token = {MASK}")
    page = text_of_page(project)
    assert all(
        words in page for words in ("Its lines have changed", "Not checked again", "Tool has not looked")
    )

    store(pull, TOOL, {"tool kept": 2, "tool new": 4}, path="guide.txt")
    store(pull, MODEL, {}, path="guide.txt")

    report = report_of(project)
    standing = {title: state for title, (_, _, state) in outline(report["findings"]).items()}
    assert standing.keys() == {"tool kept", "tool new", "confirmed", "mine kept", "mine edited"}
    assert (standing["tool kept"], standing["tool new"]) == ("dismissed", "new")
    assert outline(report["resolved"]).keys() == {"tool deleted", "tool edited", "tool dropped"}
    assert report["unverified"] == []

    store(pull, TOOL, {"tool dropped": 3}, path="guide.txt")  # A second run on the same head.

    report = report_of(project)
    assert outline(report["findings"])["tool dropped"] == ("guide.txt", 3, "open")
    assert outline(report["resolved"]).keys() == {"tool deleted", "tool edited", "tool kept"}


def test_a_run_that_arrives_before_the_analysis_is_matched_once_that_is_done(project):
    store(project.open(1, {"notes.txt": NOTES}), TOOL, {"kept": 1, "mended": 2})
    dismiss(project, "kept@notes.txt")
    project.git.push_pull(1, {"notes.txt": None, "guide.txt": f"Title\n{NOTES}"}, onto="refs/pull/1/head")
    read(project.repository)
    assert not project.pull().is_analysed

    store(project.pull(), TOOL, {"kept": 2, "fresh": 5}, path="guide.txt")
    run_jobs()

    report = report_of(project)
    assert outline(report["findings"]) == {
        "kept": ("guide.txt", 2, "dismissed"),
        "fresh": ("guide.txt", 5, "new"),
    }
    assert list(outline(report["resolved"])) == ["mended"]


@pytest.mark.django_db
def test_a_force_push_is_followed_though_the_old_head_is_lost(anonymous_github, settings, client):
    hosted = anonymous_github.create_repository()
    remote = hosted.open_pull({A: module(checked(), unsafe())})
    repository = follow(hosted)
    fingerprint = repository.pulls.get().revision.findings.get(rule=ASSERT).fingerprint
    remote.force_push({B: module(constants(4), checked(), unsafe("float"))})
    hosted.collect_garbage()
    shutil.rmtree(settings.DATA_DIR / "mirrors")

    assert sync(repository).pulls.get().revision.findings.get(rule=ASSERT).fingerprint == fingerprint
    report = client.get("/api/v1/repos/acme/widgets/pulls/1").json()["report"]
    assert rules_of(report["resolved"]) == [EVAL]
    assert "can no longer be fetched" in report["validation"]["not_checked"][-1]
