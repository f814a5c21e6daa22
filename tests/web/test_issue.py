import pytest
from django.utils import timezone

from reviewhub.pulls.models import Delivery, Issue
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import browser_of
from tests.support.stored_issues import StoredIssues

CLOSE = "Close #2 as a duplicate of #1"


@pytest.fixture
def stored(db):
    """The second issue seems to repeat the first."""
    stored = StoredIssues()
    stored.allow_writes()
    first = stored.report(1)
    stored.advise(stored.report(2), labels=["hang"], people=["reviewer"], areas=["docs"], originals=[first])
    return stored


def page_of(number, handle="reviewer"):
    return Page.at(browser_of(handle), f"/{NAME}/issues/{number}")


def test_it_gives_its_advice_with_reasons_and_keeps_fixes_apart_from_mentions(stored):
    issue = Issue.objects.get(number=2)
    stored.link(issue, 10, closes=False)
    stored.link(issue, 11)
    stored.link(issue, 12, state="merged", closed_at=timezone.now())

    page = page_of(2)

    assert "Its fix has merged, but it is still open #12 went into main" in page.text
    for reason in (
        "Issues like it have hang.",
        "reviewer knows the code.",
        "Its title names it.",
        "same traceback",
    ):
        assert reason in page.text
    order = [page.text.index(words) for words in ("Change 12", "Change 11", "only mention it", "Change 10")]
    assert order == sorted(order)
    assert len(page.ids) == len(set(page.ids))


def test_what_its_author_wrote_stays_text(stored, client):
    stored.report(
        3,
        title="<b>Help</b>",
        body="<details><iframe></iframe>\n\n**Bold** ![shot](https://example.com/a.png)",
    )

    page = Page.at(client, f"/{NAME}/issues/3")

    assert "<b>Help</b>" in page.text
    assert "<strong>Bold</strong>" in page.html
    assert "iframe" not in page.tags
    assert "<details>" not in page.text
    assert page.links["shot"] == "https://example.com/a.png"


def test_a_number_leads_to_whichever_it_is(stored, client):
    stored.open(5)
    stored.report(6, state=Issue.State.GONE)

    assert client.get(f"/{NAME}/issues/5")["Location"] == f"/{NAME}/pull/5"
    assert client.get(f"/{NAME}/pull/1")["Location"] == f"/{NAME}/issues/1"
    assert client.get(f"/{NAME}/pull/6").status_code == 404
    gone, unread = (Page.at(client, f"/{NAME}/issues/{number}") for number in (6, 10**30))
    assert (gone.status, unread.status) == (404, 404)
    assert "deleted, or moved" in gone.text
    assert "Look on GitHub" in unread.links


@pytest.mark.parametrize("seen_from", [1, 2])
def test_a_duplicate_is_closed_in_one_click_from_either_side(stored, seen_from):
    page = page_of(seen_from).press(CLOSE)

    assert "Closed #2 as a duplicate of #1. This goes to GitHub too." in page.text
    assert CLOSE not in page.buttons
    closed = page_of(2)
    assert "Reopen it" in closed.buttons
    assert f"/{NAME}/pull/1" not in closed.html

    assert CLOSE in page.press("Undo").buttons
    assert Issue.objects.get(number=2).is_open


def test_not_a_duplicate_holds_on_both_sides_until_it_is_taken_back(stored, client):
    assert CLOSE not in page_of(2).press("Not a duplicate: #1").buttons
    assert "may repeat" not in client.get(f"/{NAME}/issues").text
    original = page_of(1)
    assert CLOSE not in original.buttons
    assert "reviewer said so" in original.text

    assert CLOSE in original.press("Take it back: #2").buttons


def test_suggestions_become_facts_and_can_be_taken_off_again(stored):
    page = page_of(2).press("Add hang").press("Assign reviewer")

    assert "It is with reviewer" in page.text
    assert {"Add hang", "Assign reviewer"}.isdisjoint(page.buttons)
    assert "Remove bug" in page.press("Remove bug").press("Undo").buttons
    assert "Somebody has looked at it" in page.press("Unassign reviewer").text


def test_a_question_is_asked_answered_or_withdrawn(stored):
    def ask():
        return page_of(1).press(
            "Escalate a design question", decider="committer:committer", question="Is it meant?"
        )

    assert "It waits for triage" in ask().press("Withdraw").text
    assert "It waits for a decision" in ask().text

    page = page_of(1, "committer").press("Answer", text="It is.")

    assert "committer answered the design question just now It is." in page.text
    assert "Somebody has looked at it" in page.text


def test_a_refused_form_keeps_what_was_typed(stored):
    page = page_of(2).press("Close as a duplicate", original="#2", note="Thanks for the report")

    assert page.status == 422
    assert "cannot be a duplicate of itself" in page.text
    assert "Thanks for the report</textarea>" in page.html
    assert "the number of the issue that stays" in page.press("Close as a duplicate", original="two").text
    assert 'value="made up"' in page.press("Add the label", name="made up").html

    Issue.objects.filter(number=2).update(state=Issue.State.CLOSED)
    page = page.press("Close as a duplicate", original="1", note="Thanks for the report")
    assert "<blockquote>Thanks for the report</blockquote>" in page.html


def test_what_is_out_of_reach_stays_in_sight_with_its_reason(stored):
    page = page_of(2, "outsider")

    assert CLOSE in page.text
    assert {CLOSE, "Not a duplicate: #1", "Add hang", "Assign reviewer"}.isdisjoint(page.buttons)
    for doing in ("close duplicates", "change labels", "assign issues", "escalate a question"):
        assert doing in page.text


def test_a_write_is_watched_until_it_ends_and_can_be_retried(stored):
    page = page_of(2).press("Add hang")
    assert "Sending to GitHub" in page.text
    shown = {"X-Shown": page.html.partition('"X-Shown": "')[2].partition('"')[0]}
    assert page.client.get(f"/{NAME}/issues/2", headers=shown).status_code == 204

    Delivery.objects.update(state=Delivery.State.REFUSED, reason="GitHub said no.")
    page = Page(page.client, page.client.get(f"/{NAME}/issues/2", headers=shown))

    assert "Not sent. GitHub said no." in page.text
    assert "hx-get" not in page.html
    page.press("Retry")
    assert Delivery.objects.get().state == Delivery.State.SENDING
