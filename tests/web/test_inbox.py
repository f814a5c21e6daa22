import html
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from reviewers.picks import Standing
from reviewhub.pulls import coverage
from reviewhub.pulls.models import (
    Analysis,
    Delivery,
    Expedite,
    PullRequest,
    Repository,
    Review,
    RunState,
    SyncState,
)
from reviewhub.workflow import inbox
from reviewhub.workflow.actions import assignments, attention, escalations, findings, reviews, triage
from tests.support.project import NAME
from tests.support.repos import noreply
from tests.support.stored import StoredRepository, assign, browser_of, hand_off, person, review

INBOX, QUEUE = "/-/inbox", f"/{NAME}/pulls"
OBJECT = Review.Verdict.REQUEST_CHANGES


@pytest.fixture
def site(db):
    return StoredRepository()


def sections(response):
    groups = response.context["inbox"].groups
    return {group.section.key: [item.pull.number for item in group.items] for group in groups}


def queue_of(browser, query=""):
    groups = browser.get(QUEUE, {"q": query}).context["queue"].groups
    return {group.title: [row.pull.number for row in group.rows] for group in groups}


def markup(response, number):
    """Of every item for that pull request."""
    items = re.findall(
        r'<li class="item".*?(?=<li class="item"|</ul>\s*(?:<p class="rest"|</details>))', response.text, re.S
    )
    return "".join(item for item in items if f"#{number} by" in item)


def words(response, number):
    return " ".join(html.unescape(strip_tags(markup(response, number))).split())


def submit(browser, response, number, action, **typed):
    """Send the form as the page drew it."""
    address, form = re.search(
        rf'action="([^"]*/{number}/{action})">(.*?)</form>', response.text, re.S
    ).groups()
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', html.unescape(form)))
    return browser.post(address, hidden | typed, follow=True)


def expedite(pull):
    until = timezone.now() + timedelta(days=1)
    triage.expedite(pull.pk, actor=person("committer"), reason="It blocks the release.", until=until)


def answer_a_finding(pull):
    pull.revision.findings.create(fingerprint="f", rule="x/y", severity="P1", title="Unused", is_new=True)
    findings.answer(pull.pk, actor=person("author"), fingerprint="f", text="A plug-in calls it.")


def fill_reviewers_inbox(site, first=0):
    assign(site.open(first + 1, days_ago=8), "reviewer")
    replied = review(site.open(first + 2), "reviewer", OBJECT, "Why?")
    reviews.comment(replied.pk, actor=person("author"), body="Because.")
    answer_a_finding(review(site.open(first + 3), "reviewer", OBJECT, "No."))
    site.open(first + 4, ci=RunState.NEEDS_APPROVAL)
    overruled = review(site.open(first + 5), "reviewer", OBJECT, "No.")
    reviews.dismiss_objection(overruled.pk, actor=person("committer"), handle="reviewer", reason="Stale.")
    assign(overruled, "second-reviewer")
    site.open(first + 6).suggestions.create(person=person("reviewer"), standing=Standing.SUGGESTED)
    assign(site.open(first + 7, ci=RunState.FAILED), "reviewer")
    site.open(first + 8, by="reviewer")


def test_a_reviewer_sees_what_they_owe_apart_from_what_is_on_offer(site):
    fill_reviewers_inbox(site)
    browser = browser_of("reviewer")

    page = browser.get(INBOX)

    assert sections(page) == {
        "review": [1, 2],
        "answers": [3],
        "notices": [5],
        "suggested": [6],
        "ci_permission": [4],
        "for_reviewers": [4],
        "waiting": [8],
    }
    assert "3 pull requests are waiting for you" in page.text
    assert "overdue, 8d" in words(page, 1)
    assert f"/pull/2/activity#event-{site.pull(2).events.last().pk}" in markup(page, 2)
    assert "Unused author: A plug-in calls it." in words(page, 3)
    assert "CI cannot be started from here. Writing to GitHub is off" in words(page, 4)
    assert "Your review was dismissed" in words(page, 5)
    for key, numbers in sections(page).items():
        assert queue_of(browser, f"inbox:{key}") == {"": numbers}
    assert "answers" not in sections(browser_of("second-reviewer").get(INBOX))

    site.pull(3).revision.findings.all().delete()
    assert "answers" not in sections(browser.get(INBOX))


def test_a_committers_card_names_the_serious_findings_that_were_dismissed(site):
    pull = site.open(1)
    for severity in ("P1", "P2"):
        pull.revision.findings.create(fingerprint=severity, severity=severity, title="A leak", is_new=True)
        findings.dismiss(pull.pk, actor=person("reviewer"), fingerprint=severity, reason="Freed <later>")
    hand_off(pull)

    card = markup(browser_of("committer").get(INBOX), 1)

    for words in ("dismissed a P1", "A leak", "Freed &lt;later&gt;", "1 serious dismissed"):
        assert words in card
    assert "No findings" not in card


def test_a_request_for_changes_takes_the_place_of_the_hand_offs_note(site):
    pull = review(hand_off(site.open(1), "Looks fine."), "committer", OBJECT, "Add the modules.")

    turns = browser_of("author").get(pull.get_absolute_url()).text.split('class="turns"')[1].split("</ul>")[0]

    assert "Add the modules." in turns
    assert "Looks fine." not in turns


def test_a_committers_cards_say_who_vouched_and_what_is_in_the_way(site):
    review(hand_off(site.open(1), "Tested on a GPU."), "committer")
    owners = [
        {
            "pattern": "/core/",
            "people": [person("second-reviewer").pk],
            "names": ["@second-reviewer"],
        }
    ]
    assign(
        hand_off(site.open(2, p0=1, open_threads=2, code_owners=owners), "<b>A false alarm.</b>"), "committer"
    )
    hand_off(site.open(3, ci=RunState.FAILED))
    review(site.open(4, has_conflict=True), "committer")
    review(hand_off(site.open(5)), "second-reviewer", OBJECT, "It leaks.")
    review(site.open(6, ci=None, has_conflict=None, analysis=Analysis.FAILED), "committer")
    hand_off(site.open(7))
    escalations.escalate(
        site.open(8).pk, actor=person("reviewer"), question="One pool?", committer="committer"
    )

    page = browser_of("committer").get(INBOX)

    assert {key: sorted(numbers) for key, numbers in sections(page).items()} == {
        "merge": [1],
        "final_look": [2],
        "questions": [8],
        "held_up": [3, 4, 5, 6],
        "for_committers": [7],
    }
    assert page.context["inbox"].owed_count == 4
    assert f'href="{site.pull(1).github_url}">Merge on GitHub' in markup(page, 1)
    expected = {
        1: [
            f"reviewer handed off {site.pull(1).head[:8]}",
            "Tested on a GPU.",
            "CI passed",
            "No open threads",
        ],
        2: ["over 1 open P0 or P1", "<b>A false alarm.</b>", "2 open threads", "No owner of /core/"],
        3: ["CI failed: tests. author can fix it."],
        4: ["It conflicts with its base branch. author can rebase it."],
        5: ["second-reviewer requested changes. author can answer", "It leaks."],
        6: ["CI unknown", "Conflicts unknown", "Analysis failed", "It waits for committer"],
        8: ["reviewer: One pool?"],
    }
    assert [(n, text) for n, texts in expected.items() for text in texts if text not in words(page, n)] == []
    assert not re.search("passed|No conflict|No findings", words(page, 6))
    assert "held_up" not in sections(browser_of("reviewer").get(INBOX))


def test_what_one_committer_has_taken_on_does_not_hold_up_the_others(db):
    site = StoredRepository(roster="Committers\n- @committer\n- @other\nReviewers\n- @reviewer")
    review(site.open(1, ci=RunState.FAILED), "committer")
    assign(hand_off(site.open(2, has_conflict=True)), "committer")
    hand_off(site.open(3, ci=RunState.FAILED))

    assert sections(browser_of("other").get(INBOX)) == {"held_up": [3]}


def test_expedited_lead_and_conflicting_trail_but_not_in_the_api(site, client):
    for number, days_ago in {1: 5, 2: 4, 3: 3, 4: 2}.items():
        assign(site.open(number, days_ago=days_ago, has_conflict=number == 1), "reviewer")
    expedite(site.pull(3))
    expedite(site.pull(4))
    Expedite.objects.filter(pull__number=3).update(until=timezone.now())
    browser = browser_of("reviewer")

    page = browser.get(INBOX)

    assert sections(page) == {"review": [4, 2, 3, 1]}
    assert "It blocks the release." in words(page, 4)
    assert "Expedited" not in words(page, 3)
    assert queue_of(browser) == {"Your turn": [4, 2, 3, 1]}
    assert [item["number"] for item in client.get(f"/api/v1/repos/{NAME}/pulls").json()["items"]] == [
        1,
        2,
        3,
        4,
    ]


def test_the_queue_leaves_red_ci_with_its_author_and_finds_by_state_and_task(site):
    site.open(1, ci=RunState.FAILED)
    hand_off(site.open(2, ci=RunState.FAILED))
    expedite(site.open(3, days_ago=8, ci=None))
    escalations.escalate(site.open(4).pk, actor=person("reviewer"), question="How?", committer="committer")
    attention.hand_over(site.open(5).pk, actor=person("reviewer"), to="")
    browser = browser_of("reviewer")

    assert {title: sorted(numbers) for title, numbers in queue_of(browser).items()} == {
        "Needs a reviewer": [3],
        "Waiting on others": [1, 2, 4, 5],
    }
    expected = {
        "ci:failed": [1, 2],
        "ci:unknown": [3],
        "-ci:passed,unknown": [1, 2],
        "task:fix-ci": [1, 2],
        "task:decide,answer": [4, 5],
        "is:expedited": [3],
        "is:overdue": [3],
        "is:escalated": [4],
        "-inbox:for_reviewers": [1, 2, 4, 5],
    }
    assert {query: sorted(queue_of(browser, query)[""]) for query in expected} == expected


def test_suggestions_are_not_owed_and_an_outsider_cannot_claim(site, monkeypatch):
    """R22."""
    monkeypatch.setattr(inbox, "MOST_ON_OFFER", 3)
    for number in range(1, 7):
        site.open(number).suggestions.create(person=person("reviewer"), standing=Standing.SUGGESTED)
    browser = browser_of("reviewer")
    page = browser.get(INBOX)

    submit(browser, page, 1, "claim")
    page = submit(browser, page, 2, "claim")
    refusal = submit(browser_of("outsider"), page, 3, "claim", handle="reviewer")

    assert refusal.status_code == 403
    assert sections(browser.get(INBOX)) == {"review": [1, 2], "suggested": [3, 4, 5]}
    assert page.context["inbox"].owed_count == 2
    assert coverage.review_load(site.repository.roster) == {person("reviewer").pk: 2}
    assert f'href="{QUEUE}?q=inbox%3Asuggested">All 4 in {NAME}' in page.text


def test_a_snooze_can_be_undone_a_turn_handed_over_and_ci_started(site):
    Repository.objects.update(writes_since=timezone.now(), ci_trigger=Repository.CiTrigger.APPROVE_RUN)
    assign(site.open(1, ci=RunState.NEEDS_APPROVAL), "reviewer")
    browser = browser_of("reviewer")

    page = submit(browser, browser.get(INBOX), 1, "snooze", days=3)
    assert sections(page) == {"snoozed": [1]}
    assert ">Undo</button>" in page.text

    page = submit(browser, page, 1, "wake")
    assert sections(page) == {"review": [1], "ci_permission": [1]}

    page = submit(browser, page, 1, "start-ci")
    assert Delivery.objects.filter(event__kind="ci_requested").count() == 1

    page = submit(browser, page, 1, "hand-over", to="second-reviewer", reason="It is mostly docs.")
    assert "review" not in sections(page)
    assert "reviewer: It is mostly docs." in words(browser_of("second-reviewer").get(INBOX), 1)


def test_a_snooze_lasts_until_new_code_and_a_merge_leaves_every_inbox(project):
    """R3, then R1."""
    pull = project.open()
    for handle in ("reviewer", "second-reviewer"):
        review(pull, handle, OBJECT, "Why?")
    reviews.comment(pull.pk, actor=project.author, body="Because.")
    browser = browser_of("reviewer")

    submit(browser, browser.get(INBOX), 1, "snooze", days=7)
    project.git.commit({"README.md": "Widgets\n"})
    project.git.push_pull(
        1,
        {"widgets/core.py": "def spin():\n    return 2\n"},
        "Spin faster, rebased",
        author=noreply("author"),
    )
    project.sync()

    assert project.pull().head != pull.head
    assert sections(browser.get(INBOX)) == {"snoozed": [1]}
    assert "Your turn" not in queue_of(browser)
    assert queue_of(browser, "turn:@me") == {}
    assert queue_of(browser_of("committer"), "turn:reviewer") == {"": [1]}
    assert "with no edits" in words(browser_of("second-reviewer").get(INBOX), 1)

    project.push(1, {"widgets/core.py": "def spin():\n    return 3\n"})
    page = browser.get(INBOX)
    assert sections(page) == {"review": [1]}
    assert f'/pull/1/files?since={pull.head}">1 file edited' in markup(page, 1)

    project.merge(1)
    assert [sections(browser_of(each).get(INBOX)) for each in ("reviewer", "committer", "author")] == [{}] * 3


def test_an_author_needs_no_account_and_nothing_private_shows(site, client):
    review(site.open(1, ci=RunState.FAILED, has_conflict=True, p1=2), "reviewer", OBJECT, "No.")
    site.open(2, ci=RunState.NEEDS_APPROVAL)
    attention.snooze(site.pull(1).pk, actor=person("author"), until=timezone.now() + timedelta(days=1))
    secret = StoredRepository("acme/secret", is_public=False)
    secret.open(3)
    secret.open(4, by="hermit")
    assert 'href="/-/authors/author"' in client.get(QUEUE).text

    assert client.get(INBOX).url == "/-/authors"
    page = client.get("/-/authors", {"handle": " @Author "}, follow=True)

    assert sections(page) == {"to_do": [1], "waiting": [2]}
    for text in ("Answer the review.", "Fix CI.", "Rebase it.", "2 serious findings"):
        assert text in words(page, 1)
    assert "There is nothing to fix." in words(page, 2)
    assert not re.search("(?i)snooze|secret", page.text)
    assert sections(browser_of("author").get(INBOX)) == {"waiting": [2], "snoozed": [1]}
    assert sections(browser_of("reviewer").get("/-/authors/author"))["waiting"] == [2, 3]
    assert [s.key for s in inbox.sections_for(person("author"), person("reviewer"))] == ["to_do", "waiting"]
    hidden, unknown = (
        strip_tags(client.get(f"/-/authors/{h}").text).replace(h, "") for h in ("hermit", "zzz")
    )
    assert hidden == unknown
    for bad in ("", "a/b", "..", "a\0", "x" * 101):
        assert client.get("/-/authors", {"handle": bad}).status_code == 422


def test_home_is_the_inbox_of_those_who_have_one_except_on_a_first_run(site, client):
    site.open(1)

    def home_of(handle):
        return browser_of(handle).get("/").url

    assert [home_of(handle) for handle in ("reviewer", "author", "retired")] == [INBOX, INBOX, QUEUE]
    assert client.get("/").url == QUEUE

    SyncState.objects.update(finished_at=None)
    PullRequest.objects.all().delete()

    assert home_of("reviewer") == QUEUE
    page = browser_of("reviewer").get(INBOX).text
    assert "has not finished" in page
    assert "All caught up" not in page


def test_more_pull_requests_and_repositories_cost_no_more_queries(site):
    def cost(browser):
        with CaptureQueriesContext(connection) as queries:
            browser.get(INBOX)
            browser.get("/-/authors/author")
        return len(queries)

    def fill(each, first):
        fill_reviewers_inbox(each, first)
        expedite(hand_off(each.open(first + 9, by="second-reviewer")))

    browsers = [browser_of("reviewer"), browser_of("committer")]
    fill(site, 0)
    hand_off(site.open(10))
    few = [cost(browser) for browser in browsers]
    fill(StoredRepository("acme/gadgets"), 20)

    assert [cost(browser) for browser in browsers] == few
    assert max(few) <= 38


def test_a_full_inbox_shares_its_page_out_and_opens_one_section_at_a_time(site, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_ON_A_PAGE", 4)
    reviewer, browser = person("reviewer"), browser_of("reviewer")
    for number in range(1, 6):
        assignments.assign(site.open(number).pk, actor=reviewer, handle="reviewer")
    site.open(6)

    assert sections(browser.get(INBOX)) == {"review": [1, 2, 3], "for_reviewers": [6]}
    opened = browser.get(f"{INBOX}?section=review")
    assert sections(opened)["review"] == [1, 2, 3, 4, 5]
    assert "Change 6" not in opened.text
    snoozed = submit(browser, opened, 2, "snooze", days=1)
    assert (sections(snoozed)["review"], snoozed.context["just_snoozed"].number) == ([1, 3, 4, 5], 2)
    assert "Nothing is left" not in snoozed.text
    assert "Nothing is left in this section" in browser.get(f"{INBOX}?section=merge").text

    monkeypatch.setattr(inbox, "MOST_ON_A_PAGE", 1)
    assert 'href="?section=snoozed"' in browser.get(INBOX).text
