from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers import identity, stated_areas
from reviewhub.pulls.models import Event, Repository
from reviewhub.workflow.actions import accounts, profiles
from reviewhub.workflow.refusals import NotAllowed
from tests.support.pages import Page
from tests.support.project import NAME
from tests.support.stored import StoredRepository, assign, browser_of, person


@pytest.fixture
def site(db):
    accounts.account_for("admin", make_admin=True)
    return StoredRepository()


def address_of(handle):
    return f"/{NAME}/people/{person(handle).pk}"


def profile(seen_by, of="reviewer"):
    return Page.at(browser_of(seen_by) if seen_by else Client(), address_of(of))


def member(handle="reviewer"):
    return person(handle).memberships.get()


def log():
    return list(Event.objects.filter(person=person("reviewer"), pull=None).values_list("text", flat=True))


def day(offset):
    return timezone.localdate() + timedelta(days=offset)


def test_a_member_sets_their_own_profile_once(site):
    browser, epoch = browser_of("reviewer"), Repository.objects.get().routing_epoch
    docs = site.repository.roster.areas.get(name="Docs")
    form = {"areas": "scheduler\r\nMoE (EP, <b>), Scheduler", "picked": [docs.pk], "organisation": " Big  Co"}
    form |= {"capacity": 2, "opts_out": "on"}

    for _ in range(2):
        browser.post(f"{address_of('reviewer')}/edit", form)

    assert log() == [
        "Areas: Scheduler → scheduler; MoE (EP, <b>); Docs\nOrganisation: none → Big Co\n"
        "Capacity: no limit → 2\nMay be suggested: yes → no"
    ]
    assert Repository.objects.get().routing_epoch == epoch + 1
    page = profile(None)
    assert "MoE (EP, <b>) Docs Read as <b>, Docs, EP, MoE, Scheduler" in page.text
    assert "Asked not to be suggested" in page.text


def test_areas_that_were_left_alone_go_on_following_imports(site):
    form = profile("reviewer").follow("Edit profile")
    stated_areas.list_areas(member(), ["Scheduler", "Kernels"])
    untouched = {"areas": "Scheduler", "initial-areas": "Scheduler", "capacity": 3}

    assert 'name="initial-areas" value="Scheduler"' in form.html
    form.client.post(f"{address_of('reviewer')}/edit", untouched)

    assert (member().capacity, member().own_areas, member().dropped_areas) == (3, [], [])


def test_a_mistake_changes_nothing_and_keeps_what_was_typed(site):
    browser, address = browser_of("reviewer"), address_of("reviewer")

    for path, form, said in [
        ("edit", {"areas": "Typed", "capacity": -1}, "Typed"),
        ("edit", {"areas": "A\0B"}, "Null characters"),
        ("away", {"first_day": day(5), "last_day": day(2)}, "comes before the first"),
        ("away", {"first_day": day(-5), "last_day": day(-2)}, f'value="{day(-5)}"'),
        ("away", {"first_day": day(0), "last_day": date.max}, "two years ahead"),
    ]:
        response = browser.post(f"{address}/{path}", form)
        assert (response.status_code, said in response.text) == (422, True)
    assert "Name the area" in browser.post(f"{address}/confirm-area", follow=True).text
    assert browser.post(f"{address}/away/{10**30}/remove").status_code == 302
    assert browser.get(f"/{NAME}/people/{10**30}").status_code == 404
    assert log() == []


def test_only_its_owner_and_admins_change_a_profile(site):
    for handle, owner in [("committer", "reviewer"), ("retired", "retired")]:
        assert "Edit profile" not in profile(handle, of=owner).links
        assert browser_of(handle).post(f"{address_of(owner)}/edit", {"capacity": 0}).status_code == 403
        with pytest.raises(NotAllowed):
            profiles.confirm_area(site.repository, actor=person(handle), person=person(owner), name="Docs")
    role = {"role": "committer"}
    assert browser_of("reviewer").post(f"/{NAME}/roster/{person('reviewer').pk}", role).status_code == 403
    assert profile("admin", of="outsider").status == 404

    profile("admin").press("Add time away", last_day=day(1))
    assert Event.objects.last().actor == person("admin")


def test_absences_join_up_and_the_public_sees_only_the_present_one(site):
    page, roster = profile("reviewer"), site.repository.roster
    for first, last in [(4, 6), (0, 3), (0, 3), (5, 5), (8, 400)]:
        page = page.press("Add time away", first_day=day(first), last_day=day(last))

    assert len(log()) == 3
    assert roster.away_until(day(0)) == {person("reviewer").pk: day(6)}
    assert roster.away_until(day(7)) == {}
    planned = f"{day(400).day} {day(400):%b %Y}"
    for viewer, sees_plans in [(None, False), ("outsider", False), ("committer", True)]:
        text = profile(viewer).text
        assert f"Away until {day(6).day} " in text
        assert (planned in text) == sees_plans

    absence = member().absences.get(first_day=day(4))
    browser_of("committer").post(f"{address_of('committer')}/away/{absence.pk}/remove")
    for _ in range(2):
        page.press(f"Remove {absence}")
    assert roster.away_until(day(0)) == {person("reviewer").pk: day(3)}
    assert log()[3:] == [f"No longer away from {day(4)} to {day(6)}"]


def test_proposals_say_why_and_are_settled_in_one_click(site):
    reviewer, now = person("reviewer"), timezone.now()
    for number, by in [(1, "author"), (2, "author"), (3, "reviewer")]:
        pull = site.open(number, by=by, state="merged", paths=["docs/a.md"], days_ago=number)
        pull.reviews.create(reviewer=reviewer, verdict="comment", at=now)
    for number, path in [(1, "docs/a.md"), (7, "widgets/cache/a.py"), (None, "widgets/cache/b.py")]:
        commit = site.repository.commits.create(
            sha=str(number or 0) * 40, author=person("author"), pull_number=number, paths=[path], at=now
        )
        commit.reviewers.add(reviewer)

    page = profile("reviewer")
    assert "Docs You reviewed 2 changes: #1, #2. You wrote 1 change: #3." in page.text
    assert "Cache A new area: none covers widgets/cache/ You reviewed 2 changes" in page.text
    assert (page.links["#1"], "#7" in page.links) == (f"/{NAME}/pull/1", False)
    assert "Proposed" not in profile("committer").text

    for label in ["Confirm Cache", "Decline Docs"] * 2:
        after = page.press(label)
    assert "Nothing to propose" in after.text
    assert member().stated_areas == ["Scheduler", "Cache"]
    assert log() == ["Confirmed the proposed area Cache", "Declined the proposed area Docs"]


def test_the_load_is_listed_in_a_constant_number_of_queries(site):
    browser, counts = browser_of("reviewer"), []
    for number in (1, 2):
        assign(site.open(number), "reviewer")
        with CaptureQueriesContext(connection) as queries:
            page = Page.at(browser, address_of("reviewer"))
        counts.append(len(queries))

    assert "Open reviews 2" in page.text
    assert page.links["Change 2"] == f"/{NAME}/pull/2"
    assert counts[0] == counts[1]


def test_admins_see_whether_a_handle_is_bound(site):
    assert "Not bound yet" in profile("admin").text
    assert "Not bound yet" not in profile("reviewer").text

    identity.for_account(42, "reviewer")
    assert "Bound to account 42" in profile("admin").text


def test_the_account_menu_leads_to_ones_own_profile(site):
    StoredRepository("acme/axles")

    def destination(handle, query=""):
        return browser_of(handle).get(f"/-/profile{query}")["Location"]

    assert destination("reviewer", f"?in={NAME}") == address_of("reviewer")
    assert destination("reviewer").startswith("/acme/axles/people/")
    assert destination("outsider", f"?in={NAME}") == "/-/account"
