import csv
import io
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewhub.insights import promises, rescue
from reviewhub.insights.scope import Scope
from reviewhub.pulls.models import Expedite, Review, RunState
from reviewhub.pulls.promises import Promise
from reviewhub.pulls.search import Search
from reviewhub.workflow.actions import escalations, triage
from reviewhub.workflow.staging import restage
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, browser_of, person, review

PAGE = f"/{NAME}/insights/promises"


@pytest.fixture
def site(db):
    return StoredRepository()


def ago(days):
    return timezone.now() - timedelta(days=days)


def reviewed(pull, handle, verdict, days_ago):
    pull.reviews.create(reviewer=person(handle), verdict=verdict, head=pull.head, at=ago(days_ago))
    restage(pull)


def active(pull, days_ago, *labels):
    pull.labels.set([pull.repository.labels.get_or_create(name=name)[0] for name in labels])
    pull.updated_at = ago(days_ago)
    pull.save()
    restage(pull)


def found(site, query):
    return sorted(pull.number for pull in Search(query, AnonymousUser()).apply(site.repository.pulls.all()))


def rescues(site):
    scope = Scope(site.repository, AnonymousUser())
    return {each.pull.number: dict(each.reasons) for each in rescue.rescues(scope, rescue.listed(scope))}


def test_a_long_silence_is_the_projects_unless_the_author_has_the_turn(site):
    site.open(301, days_ago=85)
    reviewed(site.open(302, days_ago=85), "reviewer", Review.Verdict.REQUEST_CHANGES, 85)

    assert rescues(site) == {
        301: {
            Promise.STALE: "Idle at its source for 85 days, with 34 days left before it is closed.",
            Promise.OVERDUE: "Our turn for 85 days. Nobody is reviewing it yet.",
        }
    }
    assert found(site, "is:author_inactive") == [302]


def test_activity_holds_off_the_stale_bot_but_not_our_clock_and_the_next_to_close_leads(site):
    active(site.open(1, days_ago=200), 0)
    site.open(2, days_ago=85)
    active(site.open(3, days_ago=115), 25, "stale")
    active(site.open(4, days_ago=150), 150, "keep-open")
    site.open(5, days_ago=130)
    site.open(6, days_ago=4)
    site.open(7, days_ago=85, is_draft=True)

    listed = rescues(site)

    assert list(listed) == [5, 3, 2, 1, 4]
    assert listed[5][Promise.STALE] == "Idle at its source for 130 days, and past the limit for closing."
    assert listed[3][Promise.STALE] == "Marked stale, with 4 days left before it is closed."
    assert list(listed[1]) == list(listed[4]) == [Promise.OVERDUE]
    assert found(site, "promise:due") == [6]


def test_an_expired_flag_is_broken_until_a_committer_reviews(site):
    for number in (1, 2, 3):
        until = timezone.now() + timedelta(days=1)
        triage.expedite(site.open(number).pk, actor=person("reviewer"), reason="Release", until=until)
    Expedite.objects.exclude(pull__number=3).update(until=timezone.now())
    review(site.pull(1), "second-reviewer")
    review(site.pull(2), "committer")

    assert found(site, "promise:expedite") == [1]
    assert rescues(site)[1] == {
        Promise.EXPEDITE: "The flag that reviewer raised ran out less than a day ago."
    }


def test_a_design_question_is_broken_once_an_update_is_due(site, monkeypatch):
    pull = site.open(1)
    escalations.escalate(pull.pk, actor=person("reviewer"), question="Why?", committer="committer")
    assert rescues(site) == {}

    later = ago(-4)
    monkeypatch.setattr(timezone, "now", lambda: later)
    restage(site.pull(1))

    assert found(site, "promise:question") == found(site, "is:rescue") == [1]


def test_the_approved_say_what_holds_them_and_every_number_is_its_lists_length(site):
    review(site.open(1), "committer")
    review(site.open(2, ci=RunState.FAILED, has_conflict=True), "committer")
    review(site.open(3, days_ago=0, ci=RunState.RUNNING), "committer")
    review(site.open(4, merges_itself=True), "committer")
    site.open(5, days_ago=9)
    site.open(6, has_all_reviews=False)

    figures = {each.key: each for each in promises.figures(Scope(site.repository, AnonymousUser()))}

    holds = {row.label: found(site, row.cells[0].search) for row in figures["approved"].rows}
    assert holds == {
        "Only the merge is missing": [1],
        "CI has failed": [2],
        "CI is running": [3],
        "It conflicts": [2],
        "Something else": [4],
    }
    assert [rescues(site)[number][Promise.APPROVED] for number in (3, 4)] == [
        "CI is running.",
        "Auto-merge is on.",
    ]
    assert figures["others"].rows[-1].label == "Not known"
    cells = [row.cells[0] for figure in figures.values() for row in figure.all_rows]
    assert [cell.value for cell in cells] == [len(found(site, cell.search)) for cell in cells]
    by_promise = dict.fromkeys(Promise, 0) | {Promise.APPROVED: 4, Promise.OVERDUE: 1}
    assert promises.counts(site.repository) == promises.Counts(by_promise, to_rescue=5)


def test_a_reviewer_claims_from_the_list_and_a_visitor_only_reads(site, client):
    site.open(1, days_ago=9, title="<b>Bold</b>")
    browser = browser_of("reviewer")
    claim = next(each.attributes for each in Page.at(browser, PAGE).controls if each.label == "Claim")

    sent = {claim["name"]: claim["value"], "next": PAGE}
    page = Page(browser, browser.post(claim["formaction"], sent, follow=True))

    assert "You have claimed #1." in page.text
    assert "Our turn for 9 days. Assigned to review it." in page.text
    assert "<b>Bold</b>" in page.text
    assert "Claim" not in page.buttons
    assert "formaction" not in client.get(PAGE).text


def test_the_list_as_csv_and_json(site, client):
    site.open(1, days_ago=85, title="=cmd()")
    site.open(2, days_ago=9)

    rows = list(csv.reader(io.StringIO(client.get(f"{PAGE}/rescue.csv").text)))
    reply = client.get(f"/api/v1/repos{PAGE}/rescue", {"promise": "stale"}).json()

    assert [(row[0], row[1], row[3], row[6]) for row in rows[1:]] == [
        ("1", "'=cmd()", "pool:reviewers", ago(-35).date().isoformat()),
        ("2", "Change 2", "pool:reviewers", ""),
    ]
    assert reply["count"] == 1
    assert [each["promise"] for each in reply["items"][0]["promises"]] == ["stale", "overdue"]
    assert client.get(PAGE, {"promise": "due"}).status_code == 400


def test_an_empty_list_is_an_all_clear_only_if_everything_was_read(site, client):
    assert "No pull request needs rescuing" in Page.at(client, PAGE).text

    site.open(1, has_all_reviews=False)

    assert "not everything has been read" in Page.at(client, PAGE).text


def test_the_page_costs_the_same_for_more_rows(site, django_assert_num_queries):
    browser = browser_of("committer")
    review(site.open(1, days_ago=85), "reviewer")
    with CaptureQueriesContext(connection) as queries:
        browser.get(PAGE)
    first = len(queries)
    site.open(2, days_ago=85)
    review(site.open(3), "committer")

    with django_assert_num_queries(first):
        assert browser.get(PAGE).text.count("data-row") == 3
