from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers.models import Area
from reviewhub.errors import BadInput
from reviewhub.insights.scope import PERIODS, Scope
from reviewhub.insights.tabs import TABS
from reviewhub.pulls.models import Origin, Repository, Review, RunState, SyncState
from reviewhub.pulls.search import Search
from reviewhub.workflow.actions import roster_imports
from reviewhub.workflow.staging import restage
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.project import NAME, ROSTER
from tests.support.stored import StoredRepository, browser_of, hand_off, person

APPROVE, OBJECT = Review.Verdict.APPROVE, Review.Verdict.REQUEST_CHANGES


def ago(days):
    return timezone.now() - timedelta(days=days)


def reviewed(pull, days_ago, verdict=APPROVE, by="reviewer", head=None):
    pull.reviews.create(reviewer=person(by), verdict=verdict, at=ago(days_ago), head=head or pull.head)
    restage(pull)
    return pull


def ended(pull, days_ago, state="merged"):
    pull.state, pull.closed_at = state, ago(days_ago)
    pull.save()
    restage(pull)


@pytest.fixture
def site(db):
    site = StoredRepository()
    SyncState.objects.update(has_older_pulls=False)
    return site


@pytest.fixture
def busy(site):
    docs = Area.objects.get(slug="docs")
    for pull in (site.open(1, days_ago=120), reviewed(site.open(2, days_ago=9), 5, OBJECT)):
        pull.areas.create(area=docs)
    site.open(3, days_ago=3, is_draft=True)
    site.open(4, days_ago=4, ci=RunState.FAILED)
    site.open(5, days_ago=2, has_all_reviews=False)
    site.open(6, days_ago=6, by="dependabot[bot]")
    reviewed(site.open(7, days_ago=20), 19)
    ended(reviewed(site.open(8, days_ago=12), 10), 7)
    ended(reviewed(site.open(9, days_ago=12), 9, head="0" * 40), 3)
    ended(site.open(10, days_ago=8), 6, "closed")
    return site


def scope_of(days=28):
    return Scope(Repository.objects.get(), person("committer"), days)


def figure(slug, key):
    return next(each for each in TABS[slug].figures(scope_of()) if each.key == key)


def values(row):
    return [
        round(c.value / timedelta(days=1)) if isinstance(c.value, timedelta) else c.value for c in row.cells
    ]


def found(query):
    scope = scope_of()
    return sorted(Search(query, scope.viewer).apply(scope.pulls).values_list("number", flat=True))


def test_the_backlog_by_stage_by_area_and_by_day(busy):
    stages, trend, areas = TABS["backlog"].figures(scope_of())

    assert {row.label: values(row) for row in stages.all_rows} == {
        "Needs a reviewer": [2, 1, 0, 0, 3],
        "Waiting on author": [0, 1, 0, 0, 1],
        "Ready for a committer": [1, 0, 0, 0, 1],
        "Draft": [0, 0, 1, 0, 1],
        "Unknown": [0, 0, 0, 1, 1],
        "All": [3, 2, 1, 1, 7],
    }
    assert {row.label: values(row) for row in areas.rows} == {
        "Docs": [1, 1, 0, 0, 2],
        "In no area": [2, 1, 1, 1, 5],
    }
    assert [values(trend.rows[-1 - days]) for days in (27, 8, 4, 0)] == [
        [1, 0, 0, 0, 1],
        [6, 0, 0, 0, 6],
        [4, 2, 0, 0, 6],
        [3, 2, 1, 1, 7],
    ]
    today = timezone.localdate()
    assert found("is:waiting") == found("side:us") == found(f"side:us@{today}") == [1, 6, 7]
    assert found("side:author") == found(f"side:author@{today}") == [2, 4]


def test_times_count_those_that_still_wait_and_no_bots(busy):
    response, merge, rounds = TABS["speed"].figures(scope_of())

    assert values(response.total) == [3, 4, 6, 4, 1, 1]
    assert values(merge.total) == [6, 19, 3, 2, 1, 0]
    assert [cell.is_lower_bound for cell in merge.total.cells[:2]] == [False, True]
    assert values(rounds.total) == [0.5, 2, 1, 1, 0, 0]
    page = Page.at(browser_of("author"), f"/{NAME}/insights/speed")
    for words in (
        "90th percentile more than 19 d",
        "at least 50% at most 100%",
        "Too few to rely on",
        "no data",
    ):
        assert words in page.text


def test_days_before_what_was_read_are_unknown(busy):
    SyncState.objects.update(has_older_pulls=True, history_since=ago(10))
    trend, response = figure("backlog", "trend"), figure("speed", "response")

    assert [row.cells[-1].value for row in trend.rows[-12:-10]] == [None, 4]
    assert values(response.rows[0]) == [None] * 6
    assert found(response.total.cells[2].search) == [2, 4, 10]
    assert "earlier days are unknown" in trend.notes[0]

    SyncState.objects.update(has_older_pulls=None, history_since=None, finished_at=None)
    assert [row.cells[-1].value for row in figure("backlog", "trend").rows] == [None] * 27 + [7]
    page = Page.at(browser_of("author"), f"/{NAME}/insights/speed")
    assert "This cannot be known yet" in page.text
    assert page.text.count("The first sync has not finished") == 1


def test_a_source_without_reviews_is_unknown_until_people_review_here(site):
    Repository.objects.update(reads_reviews=False)
    site.repository.refresh_from_db()
    site.open(1, days_ago=3)

    assert values(figure("backlog", "stages").total) == [1, None, 0, 1]
    assert values(figure("backlog", "trend").rows[-2]) == [None, None, 0, 1, 1]
    assert not figure("speed", "response").rows

    hand_off(site.open(2, days_ago=0))
    response = figure("speed", "response")
    assert found(response.total.cells[2].search) == [2]
    assert "Only those given here count" in response.warnings[0]


def test_closed_ones_are_recounted_when_people_join_and_not_when_they_leave(site):
    def import_roster(text):
        page = roster_imports.read_page(text.encode(), None)
        roster_imports.import_page(site.repository, actor=Origin.COMMAND, page=page)
        run_jobs()

    ended(reviewed(site.open(1, days_ago=5), 4, by="newcomer"), 3)
    assert found("response:none") == [1]

    import_roster(ROSTER.replace("Emeritus", "- @newcomer: Docs\nEmeritus"))
    assert found("response:given rounds:none") == [1]
    assert not figure("speed", "response").warnings

    import_roster(ROSTER + "- @newcomer")
    assert found("response:given") == [1]


def test_every_number_opens_a_list_of_that_length(busy):
    SyncState.objects.update(has_older_pulls=True, history_since=ago(100))
    figures = (each for days in (14, 364) for tab in TABS.values() for each in tab.figures(scope_of(days)))
    cells = {cell for each in figures for row in each.all_rows for cell in row.cells}
    numbers = [cell for cell in cells if cell.value is not None and not isinstance(cell.value, str)]

    assert [cell for cell in numbers if not (cell.search or cell.address)] == []
    searches = {(cell.search, cell.listed) for cell in numbers if cell.search}
    assert [(search, listed) for search, listed in searches if len(found(search)) != listed] == []
    assert len(searches) > 300


def test_pages_files_and_the_api_agree_in_a_fixed_number_of_queries(busy):
    client = browser_of("author")

    def queries(slug, days):
        with CaptureQueriesContext(connection) as made:
            assert client.get(f"/{NAME}/insights/{slug}?days={days}").status_code == 200
        return len(made)

    assert {(slug, queries(slug, days)) for slug in ("backlog", "speed") for days in PERIODS} == {
        ("backlog", 12),
        ("speed", 12),
    }
    page = Page.at(client, f"/{NAME}/insights/backlog")
    assert "All,3,2,1,1,7" in page.follow("CSV of Open now, by stage").html
    ours = client.get(f"/api/v1/repos/{NAME}/insights/backlog").json()["figures"][0]["total"]["cells"][0]
    assert ours["url"] in page.html
    assert client.get(ours["url"]).context["queue"].page.paginator.count == ours["value"] == 3
    for prefix, status in (("", 400), ("/api/v1/repos", 422)):
        assert client.get(f"{prefix}/{NAME}/insights/nothing").status_code == 404
        refused = client.get(f"{prefix}/{NAME}/insights/speed?days=5")
        assert (refused.status_code, "one of 14, 28" in refused.text) == (status, True)


def test_searching_by_day(busy):
    day = ago(6).date()

    assert found(f"created:{day}") == [6]
    assert found(f"created:>{day}") == [3, 4, 5]
    assert found(f"created:<={day}") == found(f"created:*..{day}") == [1, 2, 6, 7]
    assert found(f"closed:>={day}") == [9, 10]
    assert found(f"merged:<{day}") == [8]
    assert found(f"open-on:{day} -is:open") == [9]
    for bad in (
        "created:soon",
        "merged:2026-02-30",
        "closed:<0001-01-01",
        "ready:2026-02-02..2026-02-01",
        "side:us@",
    ):
        with pytest.raises(BadInput):
            found(bad)
