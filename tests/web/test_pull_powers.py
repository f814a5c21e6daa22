"""Each power, used through the page's own forms."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewhub.pulls.models import Event, Snooze
from tests.support.pages import Page
from tests.support.project import BROKEN_IMPORT, CLEAN, NAME

PULL = f"/{NAME}/pull/1"
EVIL = "<x-evil>"
MOST_QUERIES = 48


@pytest.fixture
def see(project):
    return lambda handle, tab="": Page.at(project.browser_of(handle), PULL + tab)


def test_from_claim_to_merge_each_person_is_urged_to_one_step(project, see):
    project.open()

    def urged():
        return [see(handle).primary for handle in ("reviewer", "committer", "author")]

    assert urged() == [["Claim it"], ["Claim it"], []]
    late = see("second-reviewer")
    page = see("reviewer").press("Claim it")
    assert "Your turn Review it" in page.text
    assert page.primary == ["Mark ready for committer"]
    assert "reviewer has claimed #1" in late.press("Claim it").text
    assert "Claim it reviewer has claimed it." in see("second-reviewer").text
    assert page.press("Release it").primary == ["Claim it"]

    page = see("reviewer").press("Ask the author", body="Why 2?")
    assert urged() == [[], [], ["Reply"]]
    page = see("author")
    evidence = page.links[project.pull().turns.get().reason]
    assert evidence.partition("#")[2] in Page.at(page.client, evidence).ids
    page.press("Hand it back to the reviewers")
    see("reviewer").press("Hand it back to the author")
    see("author").press("Reply", body="It is faster.")
    see("reviewer").press("Mark ready for committer", body="Measured it.")
    assert urged() == [[], ["Give final approval"], []]
    assert "reviewer’s note Measured it." in see("committer").text
    assert "Send it back Only committers can" in see("reviewer").text

    see("committer").press("Send it back", to="reviewers", note="Check the callers.")
    assert see("reviewer").press("Request changes", body="A caller breaks.").primary == []
    assert "A caller breaks." in see("committer").text
    see("committer").press("Dismiss an objection", handle="reviewer", reason="That caller is gone.")
    assert "Your review was dismissed" in see("reviewer").text
    see("second-reviewer").press("Approve")
    assert "Waiting on author" in see("committer").press("Send it back", note="Add a test.").text
    assert "Merge it with git" in see("committer").press("Give final approval").text

    story = see(None, "/activity").text
    for sentence in (
        "reviewer took it on",
        "reviewer released it",
        "reviewer left a review comment at",
        "author handed the turn to the project",
        "reviewer handed the turn to author",
        "committer sent it back to its reviewers",
        "reviewer requested changes at",
        "committer dismissed the review of reviewer just now That caller is gone.",
    ):
        assert sentence in story


def test_the_rarer_powers_and_their_undoing(project, see):
    project.propose(2)
    project.open()
    sig = project.repository.roster.sigs.create(name=f"Core {EVIL}")
    sig.members.add(project.repository.roster.members.get(person__handle="second-reviewer"))
    last_day = timezone.localdate() + timedelta(days=30)

    page = see("reviewer").press("Expedite it", reason=f"Release {EVIL}", until=last_day.isoformat())
    assert f"Expedited by reviewer until {last_day.day} {last_day:%B} Release {EVIL}" in page.text
    page = page.press("Snooze it").press("Add a label", name="hold")
    assert "You have snoozed it" in page.text
    assert "snoozed" not in see("committer").text
    assert page.primary == ["Remove the label hold"]
    page = page.press("Remove the label hold").press("Add a label", name=EVIL)
    page = page.press("Escalate a design question", decider=f"sig:{sig}", question=f"One pool? {EVIL}")
    assert "x-evil" not in page.tags
    assert "Answer" not in page.buttons
    assert see("second-reviewer").primary == ["Answer"]
    assert "now “Needs a reviewer”" in see("second-reviewer").press("Answer", text="Yes.").text

    page = page.press("Escalate a design question", decider="committer:committer", question="Sure?")
    page = page.press("Withdraw").press(f"Remove {EVIL}").press("Remove the flag").press("Wake it")
    page = page.press("Hand the turn over", to="pool:committers", reason="Too deep for me.")
    assert "Committers’ turn" in page.text
    page = page.press("Close as a duplicate", original=" #2")
    assert project.pull().state == "closed"
    assert "Undo" not in see("author").buttons
    page.press("Undo")

    pull = project.pull()
    assert (pull.state, list(pull.labels.all()), Snooze.objects.count()) == ("open", [], 0)
    story = see(None, "/activity")
    assert "x-evil" not in story.tags
    assert story.links["#2"] == f"/{NAME}/pull/2"
    for sentence in (
        f"flagged it for expedited attention until {last_day.day} {last_day:%B %Y}",
        "removed the expedite flag",
        f"escalated a design question to the SIG Core {EVIL}",
        "escalated a design question to committer",
        "withdrew the design question",
        "handed the turn to the committers",
        "closed it as a duplicate of #2",
    ):
        assert sentence in story.text


def test_an_answer_to_a_finding_is_reopened_and_then_accepted(project, see):
    project.open(1, BROKEN_IMPORT)

    page = see("author").press("Answer finding", reason="Nobody runs it.")
    assert "Accept the answer" not in page.buttons
    assert "The author has answered 1 finding" in see("reviewer", "/files").text
    see("reviewer").press("Reopen finding", reason="The docs do.")
    assert "reviewer reopened it just now The docs do." in see("author").text
    see("author").press("Answer finding", reason="The docs are changed in #2.")
    page = see("reviewer").press("Accept the answer")

    assert project.pull().open_findings == 0
    assert "The docs are changed in #2." in page.text


def test_a_refusal_changes_nothing_and_keeps_the_form_open_on_its_tab(project, see):
    project.open()
    events = Event.objects.count()
    attempts = [
        ("Expedite it", {"reason": "Kept words", "until": "next week"}, "written YYYY-MM-DD"),
        ("Expedite it", {"reason": "Kept words", "until": "2031-02-30"}, "written YYYY-MM-DD"),
        ("Expedite it", {"reason": "Kept words", "until": "9999-12-31"}, "in the next 30 days"),
        ("Snooze it", {"days": "1.5"}, "whole number of days"),
        ("Snooze it", {"days": "9" * 30}, "whole number of days"),
        ("Close as a duplicate", {"original": "the other", "note": "Kept words"}, "such as #123"),
        ("Close as a duplicate", {"original": "#77", "note": "Kept words"}, "no other pull request #77"),
        ("Escalate a design question", {"question": "Kept words"}, "Choose either"),
        ("Hand the turn over", {"to": "committer"}, "Say why it is theirs"),
        ("Add a label", {"name": "a\0b"}, "Null characters"),
    ]
    pages = [see("reviewer", tab) for tab in ("", "/files", "/activity")]

    for index, (button, typed, reason) in enumerate(attempts):
        before = pages[index % len(pages)]
        page = before.press(button, **typed)
        form = page.html.partition("data-focuses open>")[2].partition("</form>")[0]
        assert (page.status, page.tab, page.ids.count("refusal")) == (422, before.tab, 1)
        assert reason in form
        assert all(value in form for value in typed.values())
    assert (Event.objects.count(), Snooze.objects.count()) == (events, 0)


def test_what_was_typed_outlives_a_form_that_has_gone(project, see):
    project.open()
    see("reviewer").press("Escalate a design question", decider="committer:committer", question="Sure?")
    stale, staler = see("committer"), see("committer", "/files")
    see("reviewer").press("Withdraw")

    assert "A long answer" in stale.press("Answer", text="A long answer").text
    project.merge(1)
    assert "#1 is merged. Long notes" in staler.press("Request changes", body="Long notes").text
    assert "#1 is merged. A reason" in staler.press("Expedite it", reason="A reason").text


def test_visitors_see_reasons_but_no_wall_of_them(project, see):
    project.open()

    assert "More actions" not in see(None).text
    assert "Only reviewers" not in see(None).text
    assert "Expedite it You cannot expedite your own pull request." in see("author").text
    assert "Start CI This repository is read from git" in see("reviewer").text
    assert "Snooze it" in see("outsider").buttons
    assert "Add a label" not in see("outsider").buttons


def test_a_busy_page_takes_no_more_queries_than_a_quiet_one(project, see):
    def stir(handle):
        page = see(handle).press("Add a label", name=handle).press("Request changes", body="No.")
        page.press("Escalate a design question", decider="sig:Core", question="Sure?")
        project.push(1, BROKEN_IMPORT | {f"{handle}.py": "print(missing)"})
        see("author").press("Answer finding", reason=f"Fine, {handle}.")

    def queries():
        counts = []
        for tab in ("", "/files", "/activity"):
            browser = project.browser_of("reviewer")
            with CaptureQueriesContext(connection) as made:
                browser.get(PULL + tab)
            counts.append(len(made))
        return counts

    project.open(1, CLEAN)
    project.repository.roster.sigs.create(name="Core")
    stir("reviewer")
    quiet = queries()
    stir("second-reviewer")
    stir("committer")

    for busy, calm in zip(queries(), quiet, strict=True):
        assert busy <= calm <= MOST_QUERIES
