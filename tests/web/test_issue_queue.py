import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewhub.pulls.models import Issue, IssueSync, Repository
from reviewhub.workflow.actions import issues
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import browser_of, person
from tests.support.stored_issues import StoredIssues

QUEUE, API = f"/{NAME}/issues", f"/api/v1/repos/{NAME}/issues"


@pytest.fixture
def stored(db):
    return StoredIssues()


@pytest.fixture
def backlog(stored):
    """One issue of each kind."""
    first = stored.advise(
        stored.report(1, body="It hangs"), labels=["hang"], people=["reviewer"], areas=["docs"]
    )
    stored.advise(stored.report(2, by="outsider", labels=[]), originals=[first])
    stored.report(3, assignees=["reviewer"], comment_count=4)
    stored.link(stored.report(4), 104)
    stored.link(stored.report(5), 105, state="merged", closed_at=timezone.now())
    issues.escalate(stored.report(6).pk, actor=person("reviewer"), question="Why?", committer="committer")
    stored.link(stored.report(7), 107, closes=False)
    stored.link(stored.report(8), 108, state="closed", closed_at=timezone.now())
    closed = stored.report(9, state=Issue.State.CLOSED, closed_at=timezone.now())
    stored.advise(closed, labels=["hang"], originals=[first])
    stored.report(10, state=Issue.State.GONE)
    return stored


def numbers(html):
    return [int(number) for number in re.findall(r"#(\d+) by", html)]


def counts(response):
    queue = response.context["queue"]
    return {view.label: view.count for view in (*queue.views, *queue.triage_views)}


def labels_of(issue):
    return [label.name for label in issue.labels.all()]


def test_those_that_need_triage_lead_and_each_row_says_where_it_stands(backlog):
    browser = browser_of("reviewer")
    response = browser.get(QUEUE)

    assert [(group.title, group.count) for group in response.context["queue"].groups] == [
        ("Needs triage", 4),
        ("Taken up", 4),
    ]
    assert numbers(response.text) == [8, 7, 2, 1, 6, 5, 4, 3]
    assert counts(response) == {
        "All open": 8,
        "Assigned to you": 1,
        "Suggested for you": 1,
        "Needs triage": 4,
        "Likely duplicates": 1,
        "Has a fix": 2,
        "Fix merged": 1,
        "Escalated": 1,
    }
    text = Page(browser, response).text
    assert "#1 by author · in Docs + hang reviewersuggested Needs triage" in text
    assert "#2 by outsider · may repeat #1" in text
    assert "#4 by author · fix #104, needs a reviewer Has a fix" in text
    assert "#5 by author · fix #105, merged Fix merged" in text
    assert "#7 by author · mentioned in #107 Needs triage" in text
    assert "#108" not in text


def test_views_keep_and_count_the_rest_of_the_search(backlog, client):
    response = client.get(QUEUE, {"q": "has:fix author:outsider"})

    assert (counts(response)["All open"], counts(response)["Has a fix"]) == (1, 0)
    assert numbers(Page(client, response).follow("Likely duplicates 1").html) == [2]


def test_each_search_finds_its_issues(backlog):
    everything = [1, 2, 3, 4, 5, 6, 7, 8]
    expected = {
        "is:issue": everything,
        "is:issue state:closed": [9],
        "is:open,closed": [*everything, 9],
        "-is:open": [9],
        "is:closed is:likely_duplicate": [],
        "HANGS": [1],
        "#3": [3],
        "100%": [],
        "is:needs-triage": [1, 2, 7, 8],
        "-is:needs_triage": [3, 4, 5, 6],
        "is:likely_duplicate,escalated": [2, 6],
        "area:docs": [1],
        "-label:BUG": [2],
        "label:hang": [],
        "suggested-label:hang": [1],
        "author:outsider": [2],
        "assignee:@me": [3],
        "suggested:@me": [1],
        "no:label": [2],
        "no:fix no:assignee no:area": [2, 6, 7, 8],
        "has:fix -has:merged_fix": [4],
        "has:mention,suggested_label": [1, 7],
    }
    browser = browser_of("reviewer")

    assert {q: sorted(numbers(browser.get(QUEUE, {"q": q}).text)) for q in expected} == expected


def test_sorts(backlog, client):
    def first(sort, q=""):
        return numbers(client.get(QUEUE, {"sort": sort, "q": q}).text)[0]

    assert [first("wait"), first("comments"), first("updated", "is:open,closed"), first("?")] == [1, 3, 9, 8]


def test_a_bad_search_is_explained_and_kept(backlog, client):
    page = Page.at(client, f"{QUEUE}?q=has:fixx")

    assert page.status == 422
    assert "Did you mean has:fix?" in page.text
    assert 'value="has:fixx"' in page.html
    assert numbers(page.html) == []


def test_only_some_labels_say_that_somebody_has_looked(stored, client):
    waiting = ["bug", "unconfirmed", "not triaged", "gpu-p100"]
    looked_at = ["Triaged", "triage/accepted", "good first issue", "priority: high", "P1", "needs-repro"]
    for number, name in enumerate([*waiting, *looked_at], 1):
        stored.report(number, labels=[name])
    stored.report(20, labels=["needs-triage", "P1"], assignees=["reviewer"])

    assert numbers(client.get(QUEUE, {"q": "is:needs_triage"}).text) == [20, 4, 3, 2, 1]


def test_a_suggestion_takes_one_click_and_one_to_undo(stored):
    issue = stored.advise(stored.report(1), labels=["a: b&c"])

    page = Page.at(browser_of("reviewer"), f"{QUEUE}?q=is:needs_triage").press("Add a: b&c to #1")

    assert labels_of(issue) == ["a: b&c", "bug"]
    assert "Added a: b&c to #1. Recorded here only." in page.text
    assert "All caught up" in page.text

    page = page.press("Undo")

    assert labels_of(issue) == ["bug"]
    assert numbers(page.html) == [1]


def test_with_scripts_only_the_row_is_drawn_again(stored):
    stored.advise(stored.report(1), labels=["hang"])

    row = (
        browser_of("reviewer")
        .post(f"{QUEUE}/label", {"issue": "1:hang"}, headers={"HX-Request": "true"})
        .text
    )

    assert row.strip().startswith("<li")
    assert '<span class="tag">hang</span>' in row
    assert "Added hang to #1." in row
    assert "+ hang" not in row


def test_labelling_several_names_those_left_out_and_undoes_only_its_own_work(stored):
    first, second = stored.report(1), stored.report(2, labels=["hang"])
    stored.report(3, state=Issue.State.CLOSED)
    browser = browser_of("reviewer")

    def label(**form):
        return Page(browser, browser.post(f"{QUEUE}/label", form, follow=True))

    page = label(issue=["1:", "2:", "3:", "99:", "x", "9" * 30], name="hang")

    assert "#2 was left out: The label hang was there already." in page.text
    assert "#3 was left out: #3 is closed." in page.text
    assert labels_of(first) == ["bug", "hang"]
    page.press("Undo")
    assert (labels_of(first), labels_of(second)) == (["bug"], ["hang"])
    assert "No suggestion was shown" in label(issue=["1:", "2:bug"]).text
    assert labels_of(second) == ["bug", "hang"]
    assert "Select some issues first." in label().text


def test_a_visitor_sees_a_suggestion_as_a_question(backlog, client):
    page = Page.at(client, QUEUE)

    assert "hang?" in page.text
    assert "Add hang to #1" not in page.buttons


def test_an_empty_queue_says_why_and_unknown_is_not_zero(stored, client):
    def seen():
        response = client.get(QUEUE)
        return Page(client, response).text, counts(response)["All open"]

    text, count = seen()
    assert ("All caught up" in text, count) == (True, 0)
    IssueSync.objects.update(finished_at=None)
    text, count = seen()
    assert ("Reading the issues" in text, count) == (True, None)
    IssueSync.objects.update(problem="The token may not.")
    text, count = seen()
    assert ("The token may not. No issues have been read" in text, count) == (True, None)
    IssueSync.objects.all().delete()
    Repository.objects.update(source=Repository.Source.GIT)
    text, count = seen()
    assert ("read through git" in text, count) == (True, None)

    stored.report(1, advised_at=None)
    text, count = seen()
    assert ("No advice yet" in text, "read through git" in text, count) == (True, False, 1)
    response = client.get(QUEUE, {"q": "is:likely_duplicate"})
    assert counts(response)["Likely duplicates"] is None
    assert "No issue matches" in response.text


def test_changes_are_offered_and_not_drawn(stored, client):
    status = re.search(r'hx-get="(.*?)"', client.get(QUEUE).text)[1]
    assert "refresh" not in client.get(status).text

    stored.report(1, advised_at=timezone.now())

    assert "1 update, refresh" in client.get(status).text


def test_queries_do_not_grow_with_the_rows(backlog):
    browser = browser_of("reviewer")

    def queries():
        for address in (QUEUE, API, f"{QUEUE}/1", f"{API}/1"):
            with CaptureQueriesContext(connection) as captured:
                assert browser.get(address).status_code == 200
            yield len(captured)

    few, first = list(queries()), Issue.objects.get(number=1)
    for number in range(20, 25):
        issue = backlog.report(number, assignees=["committer"])
        backlog.advise(issue, labels=["hang"], people=["reviewer"], areas=["docs"], originals=[first])
        backlog.link(issue, number + 100).issue_links.create(number=1, issue=first, position=1)

    assert list(queries()) == few == [18, 11, 20, 15]
