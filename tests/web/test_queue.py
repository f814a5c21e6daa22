import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewhub.pulls.models import Analysis, Assignment, PullRequest, Stage, SyncState
from reviewhub.web import queue_page
from reviewhub.workflow.actions import assignments, reviews
from tests.support.jobs import run_jobs, run_one_job
from tests.support.project import BROKEN_IMPORT, NAME
from tests.support.repos import noreply

QUEUE = f"/{NAME}/pulls"


def numbers(response):
    return [int(number) for number in re.findall(r"#(\d+) by", response.text)]


def assign_as_suggested(browser):
    """Tick every row. Returns the names that the rows showed, and the messages."""
    page = browser.get(QUEUE).text
    form = {"pull": re.findall(r'name="pull" value="(.*?)"', page), "handle": "*"}
    response = browser.post(f"{QUEUE}/assign", form, follow=True)
    shown = re.findall(r"<bdi>([^<]*)</bdi><small>(?:suggested|off roster)", page)
    return shown, [str(message) for message in response.context["messages"]]


def open_many(project, which):
    for number in which:
        project.propose(number, {f"widgets/scheduler_{number}.py": "x = 1\n" * number}, days_ago=number)
    project.sync()


def test_sections_come_in_order_of_who_must_act(project):
    open_many(project, range(1, 6))
    assignments.assign(project.pull(1).pk, actor=project.admin, handle="reviewer")
    assignments.assign(project.pull(5).pk, actor=project.admin, handle="second-reviewer")
    reviews.mark_ready(
        project.pull(2).pk, actor=project.person("second-reviewer"), seen_head=project.pull(2).head
    )

    response = project.browser_of("reviewer").get(QUEUE)

    assert [(group.title, group.count, group.is_folded) for group in response.context["queue"].groups] == [
        ("Your turn", 1, False),
        ("Ready for a committer", 1, False),
        ("Needs a reviewer", 2, False),
        ("Waiting on others", 1, True),
    ]
    assert numbers(response) == [1, 2, 4, 3, 5]


def test_stage_counts_follow_the_rest_of_the_search(project, client):
    project.propose(1, BROKEN_IMPORT, "[WIP] Rename")
    project.propose(2, BROKEN_IMPORT)
    project.open(3)

    views = client.get(QUEUE, {"q": "stage:draft severity:P0"}).context["queue"].stage_views

    assert [(view.query, view.count, view.is_current) for view in views if view.count] == [
        ("stage:needs_reviewer severity:P0", 1, False),
        ("stage:draft severity:P0", 1, True),
    ]


def test_sort_and_page_are_in_the_address(project, client, monkeypatch):
    monkeypatch.setattr(queue_page, "PAGE_SIZE", 2)
    project.propose(4, BROKEN_IMPORT | {"long.txt": "x\n" * 9}, days_ago=2.5)
    open_many(project, range(1, 4))

    first_pages = {
        sort: numbers(client.get(QUEUE, {"sort": sort})) for sort in ("severity", "newest", "smallest", "?")
    }
    second = client.get(QUEUE, {"sort": "newest", "page": 2})

    assert first_pages == {"severity": [4, 3], "newest": [1, 2], "smallest": [1, 2], "?": [3, 4]}
    assert numbers(second) == [4, 3]
    assert 'href="?sort=newest&amp;page=1"' in second.text
    assert numbers(client.get(QUEUE, {"page": "last but one"})) == [3, 4]


def test_a_longer_list_costs_no_more_queries(project):
    browser, api = project.browser_of("reviewer"), project.api_of("reviewer")

    def cost():
        with CaptureQueriesContext(connection) as queries:
            browser.get(QUEUE)
            api.get("/pulls")
        return len(queries)

    open_many(project, [1])
    assignments.assign(project.pull(1).pk, actor=project.admin, handle="reviewer")
    run_jobs()
    cost()  # The first use of a token is recorded.
    few = cost()
    open_many(project, range(2, 9))

    assert cost() == few


def test_an_unknown_filter_is_explained_and_stays_in_the_box(project, client):
    project.open()

    response = client.get(QUEUE, {"q": "spin stag:draft"})

    assert response.status_code == 422
    assert "Did you mean <code>stage:</code>?" in response.text
    assert 'value="spin stag:draft"' in response.text
    assert numbers(response) == []


def test_the_kinds_of_empty_differ(project):
    browser = project.browser_of("reviewer")
    assert "Pull requests appear here as they arrive" in browser.get(QUEUE).text

    project.sync()

    assert "has no open pull request" in browser.get(QUEUE).text
    assert "Clear the search" in browser.get(QUEUE, {"q": "nothing"}).text


@pytest.mark.parametrize(
    ("analysis", "words"),
    [
        (Analysis.DONE, "No findings"),
        (Analysis.PENDING, "Not analysed yet"),
        (Analysis.PARTIAL, "Partly checked"),
        (Analysis.FAILED, "Analysis failed"),
    ],
)
def test_only_a_whole_analysis_reads_as_an_all_clear(project, client, analysis, words):
    project.open()
    PullRequest.objects.update(analysis=analysis)

    page = client.get(QUEUE).text

    assert words in page
    assert ("No findings" in page) == (analysis == Analysis.DONE)


def test_progress_shows_while_the_queue_fills(bare_project, client):
    project = bare_project
    project.propose(1)
    project.propose(2, BROKEN_IMPORT)
    assert run_one_job()
    assert "Analysed 0 of 2 pull requests" in client.get(f"{QUEUE}/status").text

    project.sync()

    assert "<progress" not in client.get(f"{QUEUE}/status").text


def test_changes_are_offered_rather_than_applied(project, client):
    project.open()
    since = client.get(QUEUE).context["drawn_at"]
    assert "refresh" not in client.get(f"{QUEUE}/status", {"since": since}).text

    project.open(2, {"docs/spinning.md": "How to spin.\n"}, "Describe spinning")

    assert "1 update, refresh" in client.get(f"{QUEUE}/status", {"since": since}).text


def test_a_failed_sync_shows_the_stored_data_with_its_age(project, client):
    project.open()
    SyncState.objects.update(finished_at=timezone.now() - timedelta(hours=3))
    project.git.path.rename(project.git.path.with_name("moved"))
    project.sync()

    response = client.get(QUEUE)

    assert "is not a git repository" in response.text
    assert "3h ago" in response.text
    assert numbers(response) == [1]


def test_bulk_assignment_does_what_it_can_and_names_the_rest(project):
    project.propose(1)
    project.propose(2, by="reviewer")
    project.open(3)
    selection = [f"1:{project.pull(1).head}", f"2:{project.pull(2).head}", "3:stale", "junk"]

    response = project.browser_of("committer").post(
        f"{QUEUE}/assign",
        {"pull": selection, "handle": "reviewer", "next": f"{QUEUE}?sort=newest"},
        follow=True,
    )

    assert [project.pull(n).stage for n in (1, 2, 3)] == [
        Stage.IN_REVIEW,
        Stage.NEEDS_REVIEWER,
        Stage.NEEDS_REVIEWER,
    ]
    assert response.redirect_chain == [(f"{QUEUE}?sort=newest", 302)]
    assert [str(message)[:24] for message in response.context["messages"]] == [
        "Assigned reviewer to #1.",
        "#2 was left out: reviewe",
        "#3 was left out: #3 has ",
    ]


def test_bulk_assignment_never_picks_someone_that_the_row_did_not_show(project):
    project.git.commit({"widgets/core.py": "def spin():\n    return 0\n"}, author=noreply("founder"))
    project.propose(2, BROKEN_IMPORT)
    project.open(1)
    assignments.assign(project.pull(2).pk, actor=project.admin, handle="committer")

    shown, messages = assign_as_suggested(project.browser_of("admin"))

    assert shown == ["founder"]
    assert messages[0].startswith("#1 was left out: founder is not on the roster.")
    assert messages[1].startswith("#2 was left out: No suggestion was shown.")
    assert Assignment.objects.count() == 1


def test_bulk_assignment_says_whom_it_adds_to_the_roster(bare_project):
    bare_project.git.commit({"widgets/core.py": "def spin():\n    return 0\n"}, author=noreply("founder"))
    bare_project.open()
    browser = bare_project.browser_of("admin")
    assert "is added to it as a reviewer" in browser.get(QUEUE).text

    assert assign_as_suggested(browser) == (
        ["founder"],
        ["Assigned founder to #1.", "Added founder to the roster as a reviewer."],
    )


def test_sync_now_says_so_when_it_must_wait(project):
    SyncState.objects.update(paused_until=timezone.now() + timedelta(minutes=5))

    response = project.browser_of("reviewer").post(f"/{NAME}/sync", follow=True)

    (message,) = response.context["messages"]
    assert str(message).startswith("Nothing can be read yet. GitHub's rate limit")
