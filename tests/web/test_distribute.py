import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers.models import Member
from reviewers.picks import Standing
from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.models import Event, PullRequest, RunState
from reviewhub.workflow import distribution
from reviewhub.workflow.actions import assignments
from tests.support.pages import Page
from tests.support.project import NAME, Api
from tests.support.stored import StoredRepository, assign, browser_of, hand_off, person
from tests.support.suggesting import REASON, assignees, badly_rebased, routed, set_profile, written_by_alias

PREVIEW = f"/{NAME}/pulls/distribute"


@pytest.fixture
def site(db):
    return StoredRepository()


def api_of(handle):
    return Api(Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(person(handle))}"}))


def preview(*numbers):
    return api_of("committer").post("/pulls/distribute/preview", numbers=numbers).json()


def by_number(rows, field):
    return {row["number"]: row[field] for row in rows}


def send_away(handle):
    today = timezone.localdate()
    Member.objects.get(person=person(handle)).absences.create(first_day=today, last_day=today)


def test_a_preview_is_changed_and_then_applied_as_it_stands(site):
    for number in (1, 2, 3):
        routed(site, number, {"reviewer": 1 / number})
    site.open(4, is_draft=True)
    set_profile("reviewer", capacity=2)
    browser = browser_of("committer")
    queue = browser.get(f"/{NAME}/pulls").text
    assert f'formaction="{PREVIEW}"' in queue

    page = Page(browser, browser.post(PREVIEW, {"pull": re.findall(r'name="pull" value="(.+?)"', queue)}))

    choices = re.findall(r'<option value="([^"]+)" selected', page.html)
    assert [choice.rpartition(":")[2] for choice in choices] == ["reviewer", "reviewer", "second-reviewer"]
    for words in (REASON, "reviewer knows it better", "It is a draft.", "Assign 3 pull requests"):
        assert words in page.text
    assert assignees() == {}

    too_many = [choice.replace("second-", "") for choice in choices]
    assert "Over capacity: 1 would be skipped" in browser.post(PREVIEW, {"choice": too_many}).text

    changed = [choices[0].replace("reviewer", "committer"), choices[1].removesuffix("reviewer"), choices[2]]
    assert "Assign 2 pull requests" in browser.post(PREVIEW, {"choice": changed}).text
    for _ in range(2):
        done = page.press("Assign 3 pull requests", choice=changed)
        assert "Assigned committer to #1. Assigned second-reviewer to #3." in done.text
    assert assignees() == {1: "committer", 3: "second-reviewer"}
    assert Event.objects.filter(kind=Event.Kind.ASSIGNED).count() == 2


def test_each_one_left_out_has_its_reason(site):
    assign(routed(site, 1), "reviewer")
    routed(site, 2, ci=RunState.FAILED)
    badly_rebased(routed(site, 3))
    site.open(4)
    hand_off(routed(site, 5, by="committer"))
    hand_off(routed(site, 6, days_ago=2))
    hand_off(routed(site, 7))
    set_profile("committer", capacity=1)

    plan = preview(*range(1, 8))

    assert by_number(plan["rows"], "handle") == {6: "committer"}
    assert by_number(plan["left_out"], "reason") == {
        1: "Somebody has taken it on.",
        2: "It is waiting for its author.",
        3: "It looks like a bad rebase, so its files do not tell who should review it.",
        4: "Its suggestions are not ready yet.",
        5: "No committer is free to take it.",
        7: "Everyone who could take it reaches capacity with the more pressing ones.",
    }
    loads = {load["handle"]: (load["before"], load["after"]) for load in plan["loads"]}
    assert loads == {"committer": (0, 1), "reviewer": (1, 1), "second-reviewer": (0, 0)}


def test_who_is_free_is_asked_afresh_and_the_author_is_never_picked(site):
    routed(site, 1, by="reviewer")
    written_by_alias(routed(site, 2), "reviewer")
    released = routed(site, 3, {"reviewer": 1})
    assignments.claim(released.pk, actor=person("reviewer"))
    assignments.release(released.pk, actor=person("reviewer"))
    routed(site, 4, {"second-reviewer": 1, "committer": 1}).suggestions.create(
        person=person("reviewer"), standing=Standing.PASSED_OVER, fit=0.2, reasons=[REASON], obstacle="Away"
    )
    send_away("second-reviewer")

    plan = preview(1, 2, 3, 4)

    assert by_number(plan["rows"], "handle") == {
        1: "committer",
        2: "committer",
        3: "committer",
        4: "reviewer",
    }
    assert by_number(plan["rows"], "reasons")[4] == [REASON]


def test_confirming_skips_and_names_what_no_longer_holds(site):
    handles = ["reviewer"] * 5 + ["second-reviewer", "committer", "retired", "a\0b"]
    rows = [
        {"number": number, "head": routed(site, number).head, "handle": handle}
        for number, handle in enumerate(handles, start=1)
    ]
    PullRequest.objects.filter(number=1).update(head="f" * 40)
    assignments.claim(site.pull(2).pk, actor=person("committer"))
    hand_off(site.pull(3))
    set_profile("reviewer", capacity=1)
    send_away("second-reviewer")
    written_by_alias(site.pull(7), "committer")

    outcome = api_of("reviewer").post("/pulls/distribute", rows=rows).json()

    assert outcome["assigned"] == [{"number": 4, "handle": "reviewer"}]
    assert assignees() == {2: "committer", 4: "reviewer"}
    expected = {
        1: "has changed since you looked",
        2: "Somebody has taken it on",
        3: "reviewer is not a committer",
        5: "At capacity, with 1 of 1",
        6: "Away until",
        7: "Is the author",
        8: "not on the roster",
        9: "cannot be stored",
    }
    reasons = by_number(outcome["skipped"], "reason")
    assert {number: words for number, words in expected.items() if words in reasons[number]} == expected


def test_a_bad_selection_or_an_outsider_is_refused(site):
    row, api = {"number": 1, "head": routed(site, 1).head, "handle": "reviewer"}, api_of("committer")

    for numbers in ([], [1, 1], [1, 2], [10**30], list(range(1, distribution.MOST_AT_ONCE + 2))):
        assert api.post("/pulls/distribute/preview", numbers=numbers).status_code == 422
    assert api.post("/pulls/distribute", rows=[row, row]).status_code == 422
    assert api_of("outsider").post("/pulls/distribute/preview", numbers=[1]).status_code == 403
    assert api_of("outsider").post("/pulls/distribute", rows=[row]).status_code == 403
    assert "Select some" in browser_of("reviewer").post(PREVIEW, {"pull": "x"}, follow=True).text
    assert assignees() == {}


def test_a_preview_costs_the_same_queries_for_one_row_as_for_many(site):
    browser, counts = browser_of("committer"), []
    numbers = [routed(site, number, {"reviewer": 0.5}).number for number in range(1, 5)]
    for selected in (numbers[:1], numbers):
        with CaptureQueriesContext(connection) as queries:
            browser.post(PREVIEW, {"pull": selected})
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_the_picks_with_no_evidence_are_counted_and_left_out_together(site):
    routed(site, 1, {"reviewer": 0.5})
    routed(site, 2)
    browser = browser_of("committer")
    assert "1 with no evidence" in browser.post(PREVIEW, {"pull": [1, 2]}).text

    page = Page(browser, browser.post(PREVIEW, {"pull": [1, 2], "only": "evidence"}))

    assert "with no evidence" not in page.text
    assert "Assign 1 pull request" in page.buttons


def test_the_queue_and_the_rescue_list_offer_the_roster_by_name(db):
    StoredRepository().open(1, days_ago=85)

    for address in (f"/{NAME}/pulls", f"/{NAME}/insights/promises"):
        assert "<option>reviewer</option>" in browser_of("committer").get(address).text
