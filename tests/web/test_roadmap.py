"""The Roadmap tab, and the same through the API."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from reviewhub.accounts.models import ApiToken
from reviewhub.analysis.outline.values import Edit, Outline, Symbol, SymbolKind
from reviewhub.analysis.secrets import MASK
from reviewhub.pulls.issues import follow_links, store_issue
from reviewhub.pulls.models import Event, PullRequest
from reviewhub.pulls.outlines import store_outline
from tests.support.credentials import GITHUB_TOKEN
from tests.support.pages import Page
from tests.support.project import Api
from tests.support.stored import StoredRepository, browser_of, person

PLAN = "## Phase 1\n- [ ] Add `PagedCache`\n- [x] Start &lt;script&gt;\n## Phase 2\n- [ ] Sharding"


@pytest.fixture
def site(db):
    return StoredRepository()


@pytest.fixture
def pull(site):
    pull = site.open(1, body="Part of #10")
    sizes = {"added": 1, "removed": 0, "is_binary": False, "is_omitted": False, "patch_size": 0}
    pull.revision.files.create(path="shop/cache.py", status="added", **sizes)
    cache = Symbol(
        module="shop.cache",
        path="shop/cache.py",
        line=1,
        name="PagedCache",
        kind=SymbolKind.CLASS,
        edit=Edit.ADDED,
    )
    store_outline(pull, pull.revision, Outline(symbols=(cache,)))
    store_issue(site.repository, 10, "The plan", PLAN)
    follow_links(pull)
    return pull


def tab(pull, handle="reviewer"):
    return Page.at(browser_of(handle), f"{pull.get_absolute_url()}/roadmap")


def api_of(handle):
    return Api(Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(person(handle))}"}))


def first_item(api):
    return api.get("/pulls/1/roadmap").json()["issues"][0]["phases"][0]["items"][0]


def test_the_tab_shows_phases_and_evidence_only_where_an_issue_is_named(site, pull):
    page = Page.at(Client(), pull.get_absolute_url()).follow("Roadmap")

    assert "Phase 1 1 of 2 done; 1 partly done" in page.text
    assert "Add PagedCache Partly done inferred The change adds PagedCache. No test was found" in page.text
    assert "Start <script> Done" in page.text
    assert page.links["shop/cache.py"].partition("#")[2] in page.follow("shop/cache.py").ids
    assert "Save correction" not in page.buttons + tab(pull, "author").buttons

    bare = site.open(2, body="Follows #1")
    follow_links(bare)
    assert "Roadmap" not in Page.at(Client(), bare.get_absolute_url()).links
    assert "It names no issue" in tab(bare).text


def test_a_correction_outlasts_pushes_and_edits_and_can_be_taken_back(site, pull):
    page = tab(pull).press("Save correction", state="open", note=f"A stub, {GITHUB_TOKEN}")
    corrected = f"Open Corrected by reviewer: A stub, {MASK} Without the correction:"
    assert f"Add PagedCache {corrected} partly done." in page.text
    assert "corrected the roadmap item Add PagedCache → open" in page.follow("Activity").text

    revision = pull.revisions.create(head="b" * 40, base_branch="main")
    PullRequest.objects.filter(pk=pull.pk).update(head=revision.head, revision=revision)
    store_issue(site.repository, 10, "The plan", "## Later\n- [ ] Sharding\n- [x] Add `PagedCache` @ann")
    assert f"{corrected} done." in tab(pull).text

    refused = page.press("Save correction", state="done", note="Typed with care")
    assert (refused.status, refused.tab) == (409, "roadmap")
    assert "Typed with care" in refused.text
    saving = next(each for each in page.controls if each.label == "Save correction")
    assert saving.form.values["next"].partition("#")[2] in page.ids

    store_issue(site.repository, 10, "The plan", "- [ ] Add a better cache")
    assert "reworded or gone #10: Add PagedCache → open by reviewer" in " ".join(tab(pull).text.split())
    assert "reworded" not in tab(pull).press("Undo").text
    assert not pull.roadmap_corrections.exists()


def test_the_api_reads_corrects_and_refuses(pull):
    reviewer = api_of("reviewer")
    item = first_item(reviewer)
    assert (item["state"], item["is_inferred"], item["paths"]) == ("partly", True, ["shop/cache.py"])
    route = f"/pulls/1/roadmap/10/items/{item['key']}/correction"

    refusals = [
        Api(Client()).post(route, state="done"),
        api_of("author").post(route, state="done"),
        api_of("outsider").delete(route),
        reviewer.post(route.replace("/10/", "/11/"), state="done"),
        reviewer.delete(route.replace(item["key"], "other")),
        reviewer.post(route, state="done", head="b" * 40),
        reviewer.post(route, state="finished"),
        reviewer.delete(route.replace("/10/", f"/{10**30}/")),
    ]
    assert [reply.status_code for reply in refusals] == [401, 403, 403, 404, 404, 409, 422, 422]

    assert [reviewer.post(route, state="addressed").status_code for _ in range(2)] == [200, 200]
    assert first_item(reviewer) == item | {
        "state": "addressed",
        "uncorrected": "partly",
        "is_inferred": False,
        "corrected_by": "reviewer",
    }
    assert [reviewer.delete(route).status_code for _ in range(2)] == [200, 200]
    assert first_item(reviewer) == item
    assert pull.events.filter(kind=Event.Kind.ROADMAP_CORRECTED).count() == 2


def test_more_issues_cost_no_more_queries(site, pull):
    def queries():
        client = browser_of("reviewer")
        with CaptureQueriesContext(connection) as captured:
            client.get(f"{pull.get_absolute_url()}/roadmap")
        return len(captured)

    few = queries()
    for number in (11, 12):
        store_issue(site.repository, number, "More", PLAN)
    pull.body = "#10, #11, #12, #13"
    pull.save()
    follow_links(pull)
    assert queries() == few
