import gzip
import subprocess
from dataclasses import replace
from io import StringIO
from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from ruff import find_ruff_bin

from reviewhub.accounts.models import ApiToken
from reviewhub.pipeline.tasks import keep_house
from reviewhub.pulls import uploads
from reviewhub.pulls.models import Event, Hint, Upload
from tests.support.credentials import GITHUB_TOKEN, PASSWORD
from tests.support.jobs import run_jobs
from tests.support.project import NAME
from tests.support.sarif import log, result, run
from tests.support.stored import StoredRepository, browser_of, person

UNSEEN = "a" * 40


class Ci:
    def __init__(self, token):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def upload(self, body, head, number=1, *, repository=NAME, **query):
        address = f"/api/v1/repos/{repository}/pulls/{number}/sarif?{urlencode({'head': head, **query})}"
        return self.client.post(address, body, content_type="application/x-www-form-urlencoded")  # as curl

    def remove(self, **query):
        return self.client.delete(f"/api/v1/repos/{NAME}/pulls/1/sarif?{urlencode(query)}")


def as_person(handle):
    return Ci(ApiToken.objects.issue(person(handle)))


def upload_only():
    call_command("token", "create", "acme-ci", "--uploads-to", NAME, stdout=(output := StringIO()))
    return Ci(output.getvalue().strip())


@pytest.fixture
def site(db):
    return StoredRepository(is_public=False)


@pytest.fixture
def pull(site):
    pull = site.open(1)
    patch = "@@ -0,0 +1,2 @@\n+one\n+two\n"
    sizes = {"added": 2, "removed": 0, "patch_size": len(patch)}
    pull.revision.files.create(path="a.py", patch=patch, is_binary=False, is_omitted=False, **sizes)
    return pull


def shown(pull):
    findings = pull.revision.findings.filter(source="tool")
    return sorted(findings.values_list("source_name", "severity", "title"))


def test_real_ruff_output_is_shown_where_it_lies_in_the_diff(project, tmp_path):
    project.git.commit({"vendor/widgets/core.py": "import sys\n"}, "Vendor a copy")
    files = {"widgets/core.py": "import os\ndef spin():\n    return 1\n"}
    pull = project.open(1, files)
    checkout = tmp_path / "ci work"
    project.git.git("worktree", "add", "--quiet", "--detach", str(checkout), pull.head)

    def ruff(path):
        command = [
            find_ruff_bin(),
            "check",
            "--isolated",
            "--no-cache",
            "--select=F",
            "--output-format=sarif",
        ]
        return subprocess.run([*command, path], cwd=checkout, capture_output=True, check=False).stdout

    ci = upload_only()
    assert "0 results in the diff; 1 elsewhere" in ci.upload(ruff("vendor"), pull.head).json()["detail"]
    (tool,) = ci.upload(ruff("."), pull.head).json()["tools"]

    assert tool["findings"] == ["widgets/core.py:1: [P2] `os` imported but unused"]
    assert tool["note"].endswith(": 1 result in the diff; 1 elsewhere.")
    after = project.api_of(None).get("/pulls/1").json()
    (finding,) = (each for each in after["report"]["findings"] if each["rule"] == "ruff:F401")
    assert finding["why"].startswith("Unused imports add")
    assert finding["how"].startswith("Remove unused import: `os`. See https://")
    assert after["stage"] == pull.stage


def test_results_that_come_before_the_pull_request_or_its_push_wait_and_are_placed(project):
    ci = upload_only()
    project.propose(1, {"a.py": f'API_KEY = "{PASSWORD}"\n'})
    first = project.git.git("rev-parse", "refs/pull/1/head").strip()

    early = ci.upload(log(run(result(text=f"Found {PASSWORD} and {GITHUB_TOKEN}"))), first)
    assert (early.status_code, early.json()["status"]) == (202, "waiting")
    assert GITHUB_TOKEN not in Upload.objects.get().run
    run_jobs()
    assert shown(project.pull()) == [("lint", "P2", "Found •••••••• and ••••••••")]

    project.git.push_pull(1, {"b.py": "x = 1\n"}, "More", onto="refs/pull/1/head")
    second = project.git.git("rev-parse", "refs/pull/1/head").strip()
    assert ci.upload(log(run(result("b.py"))), second).status_code == 202
    run_jobs()
    assert shown(project.pull()) == [("lint", "P2", "Too slow")]
    assert not Upload.objects.exists()
    assert ci.upload(log(run()), first).status_code == 409

    def resolved():
        return [each["title"] for each in project.api_of(None).get("/pulls/1").json()["report"]["resolved"]]

    ci.upload(log(run(result("b.py"))), second)
    assert project.pull().events.filter(kind=Event.Kind.RESULTS_UPLOADED).count() == 2
    assert resolved() == ["Found •••••••• and ••••••••"]
    ci.remove(tool="lint")
    assert resolved() == []


def test_an_upload_replaces_its_own_category_and_only_a_complete_one_clears(pull):
    ci, body = upload_only(), log(run(result(text="<b>Slow</b>")))
    ci.upload(body, pull.head.upper())
    ci.upload(gzip.compress(body), pull.head)
    assert pull.events.filter(kind=Event.Kind.RESULTS_UPLOADED).count() == 1
    page = browser_of("reviewer").get(pull.get_absolute_url()).text
    assert ("&lt;b&gt;Slow" in page, "<b>Slow" in page, "Tool lint" in page) == (True, False, True)

    ci.upload(log(run(result(text="Wrong", level="error"))), pull.head, severity="P1")
    ci.upload(log(run(result())), pull.head, category="gpu")
    ci.upload(log(run(invocations=[{"executionSuccessful": False}])), pull.head)
    assert shown(pull) == [("lint", "P1", "Wrong"), ("lint (gpu)", "P2", "Too slow")]
    page = browser_of("reviewer").get(pull.get_absolute_url()).text
    assert "The results of <code>lint</code> are incomplete." in page

    ci.upload(log(run()), pull.head)
    assert shown(pull) == [("lint (gpu)", "P2", "Too slow")]

    assert [ci.remove(tool="lint", category="gpu").json()["removed"] for _ in range(2)] == [True, False]
    pull.refresh_from_db()
    assert (shown(pull), pull.p2, [str(each) for each in pull.revision.outside_runs.all()]) == (
        [],
        0,
        ["lint"],
    )
    assert pull.events.filter(kind=Event.Kind.RESULTS_REMOVED).count() == 1


def test_who_may_upload_is_settled_before_the_body_is_read(site, pull):
    StoredRepository("acme/other").open(1)
    site.open(2, state="merged")
    ci, reviewer, outsider = upload_only(), as_person("reviewer"), as_person("outsider")

    def status(who, *where, **more):
        return who.upload(b"not SARIF", pull.head, *where, **more).status_code

    assert [status(who) for who in (Ci("wrong"), outsider, ci, reviewer)] == [401, 404, 422, 422]
    assert [status(who, repository="acme/other") for who in (outsider, ci)] == [403, 403]
    assert [status(ci, number) for number in (2, 0, 999, 10**30)] == [403, 404, 404, 404]
    assert ci.client.get(f"/api/v1/repos/{NAME}/pulls/1").status_code == 401
    assert ci.client.post(f"/api/v1/repos/{NAME}/pulls/1/claim").status_code == 401
    assert site.repository.roster.role_of(person("acme-ci")) is None


def test_bad_uploads_are_refused_and_change_nothing(pull, settings):
    ci, body = upload_only(), log(run(result()))
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    settings.LIMITS = replace(settings.LIMITS, sarif_bytes=5_000)
    assert ci.upload(body.ljust(5_000), pull.head).status_code == 200

    for sent, query, status, reason in [
        (body.ljust(5_001), {}, 413, "5,000 bytes"),
        (gzip.compress(body.ljust(5_001)), {}, 413, "5,000 bytes"),
        (gzip.compress(body)[:-9], {}, 422, "damaged"),
        (b"\n", {}, 422, "empty"),
        (log(*(run(name=f"tool {number}") for number in range(20))), {}, 422, "20 tools"),
        (log(run()), {"head": pull.head[:8]}, 422, "head"),
        (log(run()), {"severity": "high"}, 422, "severity"),
        (log(run()), {"root": "src"}, 422, "root"),
    ]:
        refusal = ci.upload(sent, **{"head": pull.head} | query)
        assert (refusal.status_code, reason in refusal.json()["detail"]) == (status, True)
    assert shown(pull) == [("lint", "P2", "Too slow")]


def test_what_waits_asks_for_a_refresh_and_is_bounded(pull, settings, monkeypatch):
    ci = upload_only()
    monkeypatch.setattr(uploads, "MOST_WAITING", 3)

    def waiting_after(*numbers):
        for number in numbers:
            ci.upload(log(run(result("\0\ud800", text="\0\ud800"))), UNSEEN, number)
        return sorted(Upload.objects.values_list("number", flat=True))

    assert waiting_after(1, 1, 2) == sorted(Hint.objects.values_list("number", flat=True)) == [1, 2]
    assert waiting_after(3, 4) == [2, 3, 4]
    Upload.objects.filter(number__lt=4).update(at=timezone.now() - Upload.LIFETIME)
    keep_house()
    assert waiting_after() == [4]
    monkeypatch.setattr(uploads, "LARGEST_UPLOADS_WAITING", 0)
    assert waiting_after(6) == [6]
