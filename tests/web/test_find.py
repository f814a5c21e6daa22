from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewers.models import Area
from reviewhub.accounts.models import ApiToken
from reviewhub.pulls import coverage
from reviewhub.pulls.models import Review, RunState
from reviewhub.workflow import matches
from reviewhub.workflow.actions import assignments, attention, reviews, triage
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, assign, browser_of, hand_off, person, review
from tests.support.suggesting import REASON, badly_rebased, routed, set_profile, written_by_alias

FIND = "/-/find"


@pytest.fixture
def site(db):
    return StoredRepository()


def found(handle):
    return [match.pull.number for match in matches.find(person(handle))]


def from_api(handle):
    headers = {"Authorization": f"Bearer {ApiToken.objects.issue(person(handle))}"} if handle else {}
    return Client(headers=headers).get("/api/v1/find")


def test_fit_leads_then_areas_then_the_longest_wait(site):
    next_week = timezone.now() + timedelta(days=7)
    for number, fit, days_ago in [(1, 0.1, 300), (2, 0.5, 1), (3, 0.45, 14), (4, 0.48, 1)]:
        routed(site, number, {"reviewer": fit}, days_ago=days_ago, added=120, removed=34)
    triage.expedite(site.pull(4).pk, actor=person("committer"), reason="A release waits", until=next_week)
    site.open(5).areas.create(area=Area.objects.get(name="Scheduler"), evidence="its title says so")
    site.open(6, days_ago=30)
    site.open(7, days_ago=60)
    assert found("reviewer") == [4, 3, 2, 1, 5]

    page = Page.at(browser_of("reviewer"), "/-/inbox").follow("Find me a PR").press(f"Claim {NAME}#4")

    items = from_api("reviewer").json()["items"]
    assert [(item["number"], item["basis"]) for item in items[2:]] == [
        (1, "evidence"),
        (5, "area"),
        (7, "wait"),
    ]
    assert (items[0]["reasons"], items[0]["added"], items[0]["repository"]) == (
        [f"You {REASON.lower()}"],
        120,
        NAME,
    )
    for words in (
        "You have claimed #4",
        REASON.lower(),
        "+120 −34",
        "14d",
        "In your area Scheduler",
        "Nothing ties it",
    ):
        assert words in page.text


def test_only_what_is_free_to_take_is_offered(site):
    me, next_week = person("reviewer"), timezone.now() + timedelta(days=7)
    site.open(1, by="reviewer")
    written_by_alias(site.open(2), "reviewer")
    site.open(3, is_draft=True)
    attention.snooze(site.open(4).pk, actor=me, until=next_week)
    review(site.open(5), "committer", Review.Verdict.REQUEST_CHANGES, "Test it.")
    site.open(6, ci=RunState.FAILED)
    assign(site.open(7), "second-reviewer")
    attention.hand_over(site.open(8).pk, actor=me, to="second-reviewer", reason="Yours")
    badly_rebased(site.open(9))
    hand_off(site.open(10))
    StoredRepository("acme/others", roster="- @stranger").open(11)

    assert "Nothing to take on" in Page.at(browser_of("reviewer"), FIND).text

    StoredRepository("acme/private", is_public=False, roster="- @reviewer").open(12)
    assert found("reviewer") == [12]


def test_a_committer_is_offered_final_looks_that_no_committer_has(db):
    site = StoredRepository(roster="Committers\n- @committer\n- @second-committer\nReviewers\n- @reviewer")
    hand_off(assign(site.open(1), "reviewer"))
    assign(hand_off(site.open(2)), "second-committer")
    third = assign(site.open(3), "second-committer")
    reviews.mark_ready(third.pk, actor=person("second-committer"), seen_head=third.head)

    assert (found("committer"), found("second-committer"), found("reviewer")) == ([1, 3], [1], [])
    page = Page.at(browser_of("committer"), FIND).press(f"Claim {NAME}#1")
    assert ("Final look" in page.text, found("committer")) == (True, [3])


def test_forty_suggestions_are_no_load_and_nobody_claims_for_another(site, django_assert_max_num_queries):
    """R22."""
    for number in range(1, 41):
        routed(site, number, {"reviewer": 0.5}, ci=None)
    for number in (1, 2):
        assignments.claim(site.pull(number).pk, actor=person("reviewer"))
    set_profile("reviewer", capacity=2, accepts_suggestions=False)
    browser, outsider = browser_of("reviewer"), browser_of("outsider")
    third = {"handle": "reviewer", "head": site.pull(3).head}

    for path in ("pull/3/claim", "pull/3/assign", "pulls/distribute/confirm"):
        sent = third | {"choice": f"3:{third['head']}:reviewer"}
        assert outsider.post(f"/{NAME}/{path}", sent).status_code == 403

    assert coverage.review_load(site.repository.roster) == {person("reviewer").pk: 2}
    groups = browser.get("/-/inbox").context["inbox"].groups
    assert {group.section.key: group.section.count for group in groups} == {"review": 2, "suggested": 38}
    with django_assert_max_num_queries(15):
        page = Page.at(browser, FIND)
    assert f"You are at capacity in {NAME}, with 2 of 2 reviews" in page.text
    assert found("reviewer") == [3, 4, 5, 6, 7]


def test_it_takes_a_role(site):
    assert (from_api(None).status_code, from_api("retired").status_code) == (401, 403)
    assert browser_of("outsider").get(FIND).status_code == 403
    for address in ("/-/inbox", f"/{NAME}/pulls"):
        assert "Find me a PR" in Page.at(browser_of("reviewer"), address).links
        assert "Find me a PR" not in Page.at(browser_of("outsider"), address).links
