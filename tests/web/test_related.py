from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.models import Delivery, Distinction, Event
from tests.support.pages import Page
from tests.support.project import NAME, Api
from tests.support.relating import relate
from tests.support.stored import StoredRepository, browser_of, hand_off, person

pytestmark = pytest.mark.django_db

RELATED = f"/{NAME}/pulls/related"


@pytest.fixture
def stored():
    """Three likely duplicates, in a repository that may write to GitHub."""
    stored = StoredRepository()
    stored.repository.writes_since = timezone.now() - timedelta(days=1)
    stored.repository.save()
    one, two, three = stored.open(1), stored.open(2, title="<b>Two</b>"), stored.open(3)
    relate(one, two)
    relate(two, three)
    return stored


def open_numbers(stored):
    return sorted(stored.repository.pulls.open().values_list("number", flat=True))


def test_keeping_one_closes_the_rest_with_a_comment_and_can_be_undone(stored):
    page = Page.at(browser_of("reviewer"), RELATED)
    assert "#1, #2 and #3 seem to be the same change" in page.text
    assert "#2 and #3 both change widgets/core.py." in page.text
    assert "b" not in page.tags

    unchosen = page.press("Close the rest", note="Thank you both")
    assert (unchosen.status, open_numbers(stored)) == (422, [1, 2, 3])
    assert "Choose the pull request to keep." in unchosen.text
    assert ">Thank you both</textarea>" in unchosen.html

    for _double_click in range(2):
        done = page.press("Close the rest", keep=2, note="Thank you both")
    assert "Closed #1 and #3 in favour of #2." in done.text
    assert "No duplicates found" in done.text
    sent = Delivery.objects.filter(state="sending").values_list(
        "pull__number", "event__subject", "event__text"
    )
    assert list(sent) == [(1, "#2", "Thank you both"), (3, "#2", "Thank you both")]

    assert "Reopened #1 and #3." in done.press("Undo").text
    assert open_numbers(stored) == [1, 2, 3]


@pytest.mark.parametrize("pushed", [1, 3], ids=["the kept one", "one to close"])
def test_nothing_is_closed_if_one_has_moved_on(stored, pushed):
    page = Page.at(browser_of("reviewer"), RELATED)
    stored.repository.pulls.filter(number=pushed).update(head="f" * 40)

    refused = page.press("Close the rest", keep=1)

    assert refused.status == 409
    assert f"#{pushed} has changed since you looked" in refused.text
    assert (open_numbers(stored), Event.objects.filter(pull__isnull=False).count()) == ([1, 2, 3], 0)


def test_telling_apart_lasts_until_it_is_undone(stored):
    stale = Page.at(browser_of("committer"), RELATED)
    smaller = Page.at(browser_of("reviewer"), RELATED).press("Not this one: #3", note="Other cause")
    assert "#1 and #2 seem to be the same change" in smaller.text
    assert "reviewer has said that #1 and #3 are not duplicates" in stale.press("Close the rest", keep=1).text
    activity = Page.at(Client(), f"/{NAME}/pull/3/activity").text
    assert "reviewer said that it is no duplicate of #1 or #2" in activity
    assert "Other cause" in activity

    gone = smaller.press("Not duplicates")
    assert "No duplicates found" in gone.text
    assert "#1 and #2 seem" in gone.press("Undo").text
    gone.follow("Told apart").press("Undo for #2 and #3")
    assert list(Distinction.objects.values_list("first__number", "second__number")) == [(1, 3)]


def test_after_one_merges_the_others_are_possibly_superseded(stored):
    hand_off(stored.pull(1))
    stored.repository.pulls.filter(number=2).update(state="merged", stage="merged")
    browser = browser_of("committer")

    assert "Superseded?" in Page.at(browser, f"/{NAME}/pulls").text
    assert "Possibly superseded by #2" in Page.at(browser, "/-/inbox").text
    page = Page.at(browser, f"/{NAME}/pull/1")
    assert "Possibly superseded by #2" in page.text
    assert open_numbers(stored) == [1, 3]

    assert (
        "Closed #1 and #3 in favour of #2." in page.follow("Decide on #2").press("Close as superseded").text
    )
    assert open_numbers(stored) == []


def test_what_cannot_be_done_or_known_is_said(stored):
    stored.repository.writes_since = None
    stored.repository.save()
    stored.open(4, analysis="pending")
    stored.open(5, analysis="failed")

    page = Page.at(browser_of("reviewer"), RELATED)
    assert "Close the rest" not in page.buttons
    assert "Not duplicates" in page.buttons
    assert "Writing to GitHub is off" in page.text
    assert "1 has yet to be compared and 1 could not be compared." in page.text
    assert "No conflicts found so far" in page.follow("Conflicts").text
    assert "Not duplicates" not in Page.at(browser_of("author"), RELATED).buttons


def test_more_groups_cost_no_more_queries(stored):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for address in (RELATED, f"/{NAME}/pull/1"):
                assert Client().get(address).status_code == 200
        return len(captured)

    few = queries()
    for number in range(10, 20, 2):
        relate(stored.open(number), other := stored.open(number + 1))
        relate(stored.pull(1), other, "conflict")
    assert queries() == few


def test_the_api_lists_groups_and_takes_decisions(stored):
    api = Api(Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(person('reviewer'))}"}))
    [group] = api.get("/related").json()["items"]
    assert [pull["number"] for pull in group["pulls"]] == [1, 2, 3]
    assert [(pair["first"], pair["second"]) for pair in group["pairs"]] == [(1, 2), (2, 3)]

    def related(response):
        return [(each["number"], each["kind"], each["state"]) for each in response.json()["related"]]

    assert related(api.post("/pulls/2/not-duplicates", numbers=[3])) == [(1, "duplicate", "open")]
    assert api.post("/pulls/2/keep", close=[{"number": 1}, {"number": 3}]).status_code == 409
    assert len(related(api.delete("/pulls/3/not-duplicates/2"))) == 1
    for bad in ([], [2], [99]):
        assert api.post("/pulls/2/not-duplicates", numbers=bad).status_code == 422
        assert api.post("/pulls/2/keep", close=[{"number": number} for number in bad]).status_code == 422
    assert related(api.post("/pulls/2/keep", close=[{"number": 1}, {"number": 3}])) == []
    assert related(api.get("/pulls/1")) == [(2, "duplicate", "open")]
