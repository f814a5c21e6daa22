"""A reviewer's own findings and the choice of findings for a review, on the pages and in the API."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.models import Finding, InlineComment, PullRequest, Review
from reviewhub.pulls.threads import threads_of
from reviewhub.workflow.actions import findings
from tests.support.credentials import GITHUB_TOKEN
from tests.support.findings import found, give_diff, write_finding
from tests.support.pages import Page
from tests.support.project import NAME, Api
from tests.support.stored import StoredRepository, browser_of, person

PULL = f"/{NAME}/pull/1"
PATCHES = {
    "app.py": "@@ -1,4 +1,3 @@\n keep\n-old\n+new\n more\n-last\n@@ -20 +19 @@\n-far\n+away\n",
    "gone.py": "@@ -1 +0,0 @@\n-all\n",
}
WORDS = {"severity": "P1", "title": "Leaks a block", "what": "It is never freed."}


@pytest.fixture
def pull(db):
    return give_diff(StoredRepository().open(1), PATCHES)


def api_of(handle):
    return Api(Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(person(handle))}"}))


def patch(api, path, /, **body):
    return api.client.patch(f"/api/v1/repos/{NAME}{path}", body, content_type="application/json")


def ticked(page):
    return re.findall(r'name="findings" value="(\w+)" checked', page.html)


def test_each_line_offers_a_finding_to_a_reviewer_alone(pull):
    files = Page.at(browser_of("reviewer"), f"{PULL}/files")

    # A removed line lends its finding to the nearest line that is left.
    assert re.findall(r'name="line" value="(\d+)" tabindex="-1"', files.html) == [
        "1",
        "2",
        "2",
        "3",
        "3",
        "19",
        "19",
    ]
    gone = Page.at(files.client, f"{PULL}/files/{pull.revision.files.get(path='gone.py').pk}")
    assert "no line left to hold one" in gone.text
    for handle in ("author", "outsider"):
        assert "Add a finding" not in Page.at(browser_of(handle), f"{PULL}/files").text
        assert browser_of(handle).get(f"{PULL}/findings/new").status_code == 403


def test_a_finding_with_several_places_is_unfolded_once_in_a_file(pull):
    found(pull, "repeated", ("app.py", 2), ("app.py", 3), ("app.py", 19))

    tags = re.findall(r'<details class="inline-finding[^>]*>', Page.at(Client(), f"{PULL}/files").html)

    assert ["open" in tag for tag in tags] == [True, False, False]


def test_a_finding_is_written_edited_fixed_and_withdrawn_without_javascript(pull):
    form = Page.at(browser_of("reviewer"), f"{PULL}/findings/new?path=app.py&line=2&head={pull.head}")

    refused = form.press("Add the finding", **WORDS, end_line="19")
    assert refused.status == 422
    assert "shows only up to line 3" in refused.text
    assert WORDS["what"] in refused.text
    for _ in range(2):
        files = form.press("Add the finding", **WORDS, end_line="3", how=f"Revoke **{GITHUB_TOKEN}**")
    finding = Finding.objects.get()
    assert (files.tab, PullRequest.objects.get().p1, finding.places[0].end_line) == ("files", 1, 3)
    assert "Leaks a block Reviewer reviewer" in files.text
    assert "Ready to merge? With fixes" in files.text
    assert GITHUB_TOKEN not in finding.how

    files.follow("Edit").press("Save the finding", **WORDS | {"severity": "P0"}, line="19", end_line="")
    assert (PullRequest.objects.get().p0, Finding.objects.get().places[0].line) == (1, 19)

    other = Page.at(browser_of("committer"), PULL)
    assert "Edit or withdraw" not in other.links
    assert "Only whoever wrote" in Page(other.client, other.client.get(files.links["Edit"], follow=True)).text
    assert "Ready to merge? Yes" in other.press("Mark as fixed").text
    other.client.post(f"{PULL}/mark-not-fixed", {"fingerprint": finding.fingerprint, "head": pull.head})
    assert PullRequest.objects.get().p0 == 1

    Page.at(form.client, PULL).follow("Edit or withdraw").press("Withdraw it")
    assert (PullRequest.objects.get().p0, Finding.objects.count()) == (0, 0)
    assert "withdrew the finding" in Page.at(form.client, f"{PULL}/activity").text


def test_after_a_push_the_form_keeps_its_text_and_shows_the_line_as_it_is_now(pull):
    form = Page.at(browser_of("reviewer"), f"{PULL}/findings/new?path=app.py&line=2")
    pull.head = "f" * 40
    pull.revision = pull.revisions.create(head=pull.head, base_branch="main")
    pull.save()
    give_diff(pull, {"app.py": "@@ -0,0 +1,2 @@\n+first\n+rewritten\n"})

    refused = form.press("Add the finding", **WORDS)

    assert (refused.status, Finding.objects.count()) == (409, 0)
    assert "rewritten" in refused.text
    assert WORDS["what"] in refused.text
    refused.press("Add the finding", **WORDS)
    assert Finding.objects.get().revision == pull.revision


def test_the_api_adds_edits_fixes_and_withdraws(pull):
    api, committer, said = api_of("reviewer"), api_of("committer"), WORDS | {"head": pull.head}
    at_line = {"path": "app.py", "line": 2}
    for wrong in (
        {"path": "app.py", "line": 10},
        {"path": "gone.py", "line": 1},
        {"path": "app.py\0", "line": 1},
        {"path": "app.py"},
        {"line": 2},
        at_line | {"end_line": 1},
        {"severity": "P9"},
        {"title": " "},
        {"title": "x" * 201},
        {"what": ""},
    ):
        assert api.post("/pulls/1/findings", **said | wrong).status_code == 422, wrong
    assert api.post("/pulls/1/findings", **said | {"head": "0" * 40}).status_code == 409
    assert api_of("author").post("/pulls/1/findings", **said).status_code == 403

    (added,) = api.post("/pulls/1/findings", **said, **at_line, end_line=3).json()["report"]["findings"]
    address = f"/pulls/1/findings/{added['fingerprint']}"
    assert (added["source"], added["line"], added["end_line"]) == ("reviewer", 2, 3)
    for _ in range(2):
        (edited,) = patch(api, address, head=pull.head, line=19).json()["report"]["findings"]
    assert (edited["title"], edited["line"], edited["end_line"]) == (WORDS["title"], 19, 19)
    assert patch(committer, address, head=pull.head, title="Mine").status_code == 403
    assert committer.delete(address).status_code == 403
    assert committer.post(f"{address}/fixed", head=pull.head).json()["findings"]["P1"] == 0
    assert committer.delete(f"{address}/fixed").json()["findings"]["P1"] == 1
    assert [api.delete(address).json()["findings"]["P1"] for _ in range(2)] == [0, 0]
    kinds = pull.events.filter(kind__startswith="finding_").values_list("kind", flat=True)
    assert [kind.removeprefix("finding_") for kind in kinds] == [
        "added",
        "edited",
        "fixed",
        "restored",
        "withdrawn",
    ]
    assert api.post(f"/pulls/1/findings/{found(pull, 'rule')}/fixed", head=pull.head).status_code == 422


def test_chosen_findings_make_a_review_with_writing_off(pull):
    own = write_finding(pull, person("reviewer"), path="app.py", line=2)
    others = write_finding(pull, person("committer"), path="app.py", line=3, title="Misnamed")
    found(pull, "advice", ("app.py", 1), source="model", severity="P0")
    page = Page.at(browser_of("reviewer"), f"{PULL}/files")
    assert ticked(page) == [own]
    assert 'value="advice"' not in page.html
    assert not re.search(r'id="counts-[^>]+><span class="severity p0"', page.html)
    assert re.search(r'id="counts-[^>]+><span class="severity p1"', page.html)

    refused = page.press("Mark ready for committer", findings=[others])
    assert (refused.status, ticked(refused)) == (422, [others])
    done = page.press("Ask the author", findings=[own, others])

    assert "with 2 findings. Its stage is now “Waiting on author”" in done.text
    assert ticked(done) == []
    assert done.text.count("In the review of reviewer, just now. Recorded here only.") == 2
    assert "Misnamed app.py:3 · Reviewer committer" in Page.at(page.client, f"{PULL}/activity").text
    assert Review.objects.get().is_substantive

    findings.answer(pull.pk, actor=person("author"), fingerprint=own, text="The pool frees it.")
    assert [(t.state, t.comments) for t in threads_of(pull)] == [("answered", 2), ("unanswered", 1)]
    findings.dismiss(pull.pk, actor=person("reviewer"), fingerprint=others, reason="It is the usual name.")
    assert [each.state for each in threads_of(pull)] == ["answered", "resolved"]


def test_the_api_takes_only_open_findings_that_count(pull, settings):
    api, said = api_of("reviewer"), {"head": pull.head, "verdict": "request_changes"}
    found(pull, "advice", source="model")
    found(pull, "confirmed", source="model", source_name="tiny", vouched_by=person("committer"))
    found(pull, "long", what="x" * settings.LIMITS.note_characters)
    findings.dismiss(pull.pk, actor=person("reviewer"), fingerprint=found(pull, "dismissed"), reason="No.")

    for chosen, reason in [
        ([], "Say what should change"),
        (["advice"], "Confirm it"),
        (["dismissed"], "not open"),
        (["confirmed", "unknown\0"], "not open"),
        (["long"], "Choose fewer"),
        (list(map(str, range(51))), "at most 50"),
    ]:
        assert reason in api.post("/pulls/1/reviews", **said, findings=chosen).json()["detail"]
    assert not Review.objects.exists()

    for chosen in (["confirmed"], ["confirmed"], [found(pull, "rule")]):
        assert api.post("/pulls/1/ready", head=pull.head, findings=chosen).status_code == 200
    assert Review.objects.count() == 2
    sent = api.get("/pulls/1").json()["inline_comments"]
    assert [(each["fingerprint"], each["by"]) for each in sent] == [
        ("confirmed", "reviewer"),
        ("rule", "reviewer"),
    ]
    provenances = InlineComment.objects.values_list("provenance", flat=True)
    assert list(provenances) == ["Model tiny, confirmed by committer", "Rule code/slow"]


def test_a_sent_finding_is_followed_across_pushes_until_it_is_withdrawn(project):
    pull = project.open(1, {"notes.txt": "one\ntwo\n"})
    api, own = project.api_of("reviewer"), write_finding(pull, person("reviewer"), path="notes.txt", line=2)
    api.post("/pulls/1/reviews", head=pull.head, verdict="comment", findings=[own])

    pull = project.push(1, {"notes.txt": "one\n2\n"})
    assert [(each.line, each.state) for each in threads_of(pull)] == [(None, "unanswered")]
    patch(api, f"/pulls/1/findings/{own}", head=pull.head)
    assert [(each.line, each.state) for each in threads_of(pull)] == [(2, "unanswered")]

    report = api.delete(f"/pulls/1/findings/{own}").json()["report"]
    assert own not in str(report)
    assert [each.state for each in threads_of(pull)] == ["resolved"]


def test_more_sent_findings_cost_no_more_queries(pull):
    client, api, counts = browser_of("reviewer"), api_of("reviewer"), []
    for line in (1, 2):
        own = write_finding(pull, person("reviewer"), path="app.py", line=line)
        api.post("/pulls/1/reviews", head=pull.head, verdict="comment", findings=[own])
        with CaptureQueriesContext(connection) as queries:
            for tab in ("", "/files", "/activity"):
                client.get(PULL + tab)
        counts.append(len(queries))

    assert counts[0] == counts[1]
