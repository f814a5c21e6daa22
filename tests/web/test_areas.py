"""Areas on a pull request's page, on the coverage page, and in an admin's hands."""

from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers import given_areas, membership, roster_page, stated_areas
from reviewers.areas import AreaMatcher
from reviewers.models import Area, Roster
from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.areas import place
from reviewhub.pulls.models import Event, Origin, PullRequest
from reviewhub.workflow.actions import accounts, area_corrections, areas
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed
from reviewhub.workflow.staging import restage
from tests.support.pages import Page
from tests.support.project import NAME, Api
from tests.support.repos import noreply
from tests.support.stored import StoredRepository, assign, browser_of, person

COVERAGE = f"/{NAME}/roster/coverage"


@pytest.fixture
def site(db):
    accounts.account_for("admin", make_admin=True)
    return StoredRepository()


@pytest.fixture
def roster(site):
    return site.repository.roster


def placed(pull):
    place(pull, AreaMatcher(pull.repository.roster.areas.all()))
    restage(pull)
    return pull


def evidence(pull):
    return {match.area.name: match.evidence for match in pull.areas.all()}


def address(area, rest=""):
    return f"/{NAME}/roster/areas/{area.pk}{rest}"


def areas_of(roster, handle):
    return sorted(area.name for area in roster.members.get(person=person(handle)).areas.all())


def correct(pull, name, *, applies):
    area_corrections.correct(pull.pk, actor=person("reviewer"), name=name, applies=applies)


# Corrections


def test_a_correction_shows_at_once_moves_the_turn_and_can_be_taken_back(site):
    pull = placed(site.open(1, days_ago=3, paths=["docs/a.md"], routed_epoch=9))
    page = Page.at(browser_of("reviewer"), pull.get_absolute_url())
    assert "Docs it changes docs/a.md" in page.text

    page = page.press("Take it out of Docs").press("Add the area", area="releases")

    assert "Docs reviewer took it out" in page.text
    assert "Releases reviewer put it there" in page.text
    assert "reviewer put it in the area Releases" in page.follow("Activity").text
    after = site.pull(1)
    assert [turn.who for turn in after.turns.all()] == ["committer"]
    assert (after.waiting_since, after.first_response_at, after.routed_epoch) == (pull.waiting_since, None, 0)
    public = Page.at(Client(), pull.get_absolute_url())
    assert "Docs reviewer took it out" in public.text
    assert "Undo the correction of Docs" not in public.buttons

    page.press("Undo the correction of Docs").press("Undo the correction of Releases")

    assert evidence(pull) == {"Docs": "it changes docs/a.md"}


def test_a_correction_does_not_end_a_reviewers_silence(site):
    pull = site.open(1, days_ago=30)
    pull.assignments.create(person=person("reviewer"), kind="claim", origin=Origin.HERE, at=pull.created_at)

    correct(pull, "Docs", applies=True)

    assert {turn.who for turn in pull.turns.all()} == {"reviewer", "pool:reviewers"}


def test_corrections_through_the_api_allowed_refused_and_repeated(site):
    pull = placed(site.open(1, paths=["docs/a.md"]))
    site.open(2, state=PullRequest.State.MERGED)
    admin, author = (
        Api(Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(person(handle))}"}))
        for handle in ("admin", "author")
    )

    for _ in range(2):
        assert admin.post("/pulls/1/areas", name="scheduler").json()["areas"] == ["Scheduler", "Docs"]
    assert admin.delete("/pulls/1/areas/Documentation").json()["areas"] == ["Scheduler"]
    for _ in range(2):
        assert admin.delete("/pulls/1/area-corrections/docs").json()["areas"] == ["Scheduler", "Docs"]

    assert author.post("/pulls/1/areas", name="Docs").status_code == 403
    assert author.delete("/pulls/1/area-corrections/scheduler").status_code == 403
    assert admin.post("/pulls/2/areas", name="Docs").status_code == 403
    assert admin.post("/pulls/1/areas", name="Docs", head="0" * 40).status_code == 409
    for name in ("Nothing", "", "a\0", "a" * 999):
        assert admin.post("/pulls/1/areas", name=name).status_code == 422
    assert [(event.kind, event.subject) for event in pull.events.all()] == [
        ("area_added", "Scheduler"),
        ("area_removed", "Docs"),
        ("area_added", "Docs"),
    ]


def test_r21_r23_areas_outlast_a_botched_rebase_and_corrections_every_push(project):
    project.import_roster("Committers\n- @ann: Rust\n- @bob: TPU\nReviewers\n- @reviewer: Scheduler, Docs")
    own = {f"scheduler/{name}.txt": "a\n" for name in ("output_processor", "queue", "docs")}
    pull = project.open(1, own, "Honour trust_remote_code")
    assert list(evidence(pull)) == ["Scheduler", "Docs"]
    correct(pull, "Docs", applies=False)

    for number, folder in enumerate(("rust", "tpu", "rust"), 10):
        files = {f"{folder}/{number}-{n}.txt": "a\n" for n in range(70 if folder == "rust" else 140)}
        project.git.push_pull(1, files, f"Work (#{number})", onto="refs/pull/1/head", author=noreply(folder))
    project.sync()

    assert len(project.pull().paths) == 283
    assert list(evidence(pull)) == ["Scheduler"]
    assert [turn.who for turn in pull.turns.all()] == ["pool:reviewers"]

    project.open(1, own, "Honour trust_remote_code")

    assert evidence(pull) == {"Scheduler": "it changes scheduler/docs.txt"}


# Coverage


def test_coverage_puts_gaps_first_and_each_number_leads_to_its_list(site, roster, client):
    Area.objects.add_to(roster, "Billing")
    roster.areas.get(name="Scheduler").owners.add(roster.members.get(person=person("committer")))
    roster.areas.get(name="Docs").owners.add(roster.members.get(person=person("retired")))
    today = timezone.localdate()
    away = roster.members.get(person=person("second-reviewer"))
    away.absences.create(first_day=today, last_day=today + timedelta(days=3))
    roster.members.filter(person=person("reviewer")).update(capacity=1)
    for number, folder in enumerate(["scheduler"] * 3 + ["docs"] * 2 + ["billing", "other"], 1):
        placed(site.open(number, days_ago=number, paths=[f"{folder}/a.py"]))
    placed(site.open(8, paths=["billing/a.py"], is_draft=True))
    placed(site.open(9, paths=["billing/a.py"], state=PullRequest.State.MERGED))
    assign(site.pull(1), "reviewer")

    page = Page.at(client, COVERAGE)

    assert page.text.index("Docs Nobody available") < page.text.index("Billing Nobody covers it")
    assert page.text.index("Billing") < page.text.index("Scheduler 3 2 3d 0 of 1")
    assert "Releases 1 of 1 available" in page.text
    lists = {
        "3 waiting in Scheduler": {1, 2, 3},
        "2 with no reviewer in Scheduler": {2, 3},
        "1 waiting in Billing": {6},
        "1 waiting pull request": {7},
    }
    for label, numbers in lists.items():
        shown = page.follow(label).links
        assert {number for number in range(1, 10) if f"Change {number}" in shown} == numbers
    people = page.follow("1 of 1 committers for Scheduler")
    assert "At capacity, with 1 of 1 reviews" in people.text
    assert "committer Owner" in people.text
    assert "Edit" not in people.links


def test_coverage_counts_one_repository_in_a_fixed_number_of_queries(site, roster, django_assert_num_queries):
    private = StoredRepository("acme/secret", is_public=False)
    private.repository.roster = roster
    private.repository.save()
    placed(private.open(1, paths=["docs/a.md"]))
    with CaptureQueriesContext(connection) as few:
        assert "Nothing is waiting in any area" in Page.at(Client(), COVERAGE).text
    queries = len(few)
    for number, member in enumerate(roster.members.all(), 1):
        stated_areas.choose_areas(member, [f"Part{number}", "Docs"])
        placed(site.open(number, paths=[f"part{number}/a.py"]))

    with django_assert_num_queries(queries):
        Client().get(COVERAGE)
    assert Client().get("/acme/secret/roster/coverage").status_code != 200


def test_admins_see_what_is_amiss_in_codeowners(site, client):
    person("reviewer").addresses.create(email="r@example.org")
    text = "* @Committer R@example.org @retired @new @acme/team\n*.[ch] <b>@ada\n"
    site.repository.base_branches.create(name="main", tip="a", code_owners=text)

    page = Page.at(browser_of("admin"), COVERAGE)

    assert "Line 2: *.[ch] <b>@ada Ranges in" in page.text
    assert "not active on the roster: @new @retired Their" in page.text
    assert "suggest nobody: @acme/team" in page.text
    assert "CODEOWNERS" not in Page.at(client, COVERAGE).text


# Editing


def test_an_admin_adds_and_renames_an_area(site, roster):
    sig = roster.sigs.create(name="Money")
    owner = roster.members.get(person=person("committer"))
    typed = {"spellings": "Invoices\r\n\r\n Docs ", "paths": "/pay/", "sig": sig.pk, "owners": [owner.pk]}
    form = Page.at(browser_of("admin"), COVERAGE).follow("Add an area")

    page = form.press("Save", name="Billing", **typed)

    assert "Billing Invoices Docs Paths/pay/" in page.text
    assert "SIGMoney" in page.text
    assert areas_of(roster, "second-reviewer") == ["Billing"]
    assert evidence(placed(site.open(1, paths=["pay/a.py"]))) == {"Billing": "it changes pay/a.py"}

    assert "\nInvoices\nDocs</textarea>" in page.follow("Edit").html
    for _ in range(2):
        page.follow("Edit").press("Save", name="Payments", **typed)

    assert roster.areas.get(slug="payments").owners.get() == owner
    assert [event.text for event in site.repository.events.filter(actor=person("admin"))] == [
        "Added the area Billing",
        "Changed the area Payments\nName: Billing → Payments",
    ]


def test_a_mistake_is_named_at_its_field_and_nothing_is_lost(site, roster):
    browser = browser_of("admin")
    mistakes = [
        ("name", "documentation", "called Docs already"),
        ("name", "???", "Name it after"),
        ("paths", "ok/\n*.[ch]", "Ranges"),
        ("paths", r"src\core", "between folders"),
        ("paths", "a/, b/", "line of its own"),
        ("labels", "x" * 201, "at most 100 lines"),
        ("spellings", "a\0", "Null"),
        ("sig", "9" * 30, "valid choice"),
        ("owners", "9" * 30, "valid choice"),
    ]
    for field, text, advice in mistakes:
        typed = {"name": "Billing", "title_tags": "kept", field: text}
        response = browser.post(f"/{NAME}/roster/areas/add", typed)

        assert response.status_code == 422
        assert advice in response.context["form"].errors[field][0]
        assert "kept</textarea>" in response.text
    assert roster.areas.count() == 3


def test_only_admins_change_areas_and_only_those_of_this_roster(site, roster):
    docs, browser = roster.areas.get(name="Docs"), browser_of("committer")
    elsewhere = Roster.objects.create(name="other")
    foreign = Area.objects.add_to(elsewhere, "Docs")
    merge = partial(areas.merge, site.repository, actor=person("admin"), area_id=docs.pk)

    for rest in ("/edit", "/merge", "/remove", "/restore"):
        assert browser.post(address(docs, rest)).status_code == 403
    assert browser.get(address(foreign)).status_code == 404
    with pytest.raises(NotAllowed):
        areas.set_removed(site.repository, actor=person("committer"), area_id=docs.pk, is_removed=True)
    with pytest.raises(Missing):
        merge(into_id=foreign.pk)
    with pytest.raises(Invalid):
        merge(into_id=docs.pk)
    definition = areas.Definition("New", sig=elsewhere.sigs.create(name="Theirs"))
    with pytest.raises(Invalid, match="from this roster"):
        areas.save(site.repository, actor=person("admin"), definition=definition)


def test_edits_and_merges_outlast_imports_and_standards(site, roster):
    declared = {"Docs": {"paths": ["/docs/", "/old/"]}, "Scheduler": {"paths": ["/loop/"]}}
    given_areas.adopt(roster, declared, giver="a")
    docs, scheduler = roster.areas.get(name="Docs"), roster.areas.get(name="Scheduler")
    paths = (["loop/a"], ["a"], ["loop/a"], ["loop/a", "docs/a"])
    pulls = [placed(site.open(number, paths=each)) for number, each in enumerate(paths, 1)]
    for pull, applies in zip(pulls[1:], (True, False, False), strict=True):
        correct(pull, "Scheduler", applies=applies)
    definition = areas.Definition("Manual", paths=["/docs/"])
    areas.save(site.repository, actor=person("admin"), area_id=docs.pk, definition=definition)

    Page.at(browser_of("admin"), address(scheduler)).follow("Merge").press("Merge", into=docs.pk)
    assert evidence(pulls[0]) == {"Manual": "it changes loop/a"}
    given_areas.adopt(roster, declared | {"Scheduler": {"paths": ["/queue/"]}}, giver="a")

    assert sorted(roster.areas.values_list("name", "paths")) == [
        ("Manual", ["/docs/", "/queue/"]),
        ("Releases", []),
    ]
    assert areas_of(roster, "reviewer") == areas_of(roster, "second-reviewer") == ["Manual"]
    assert stated_areas.area_named(roster, "Scheduler") == docs
    assert dict(docs.corrections.values_list("pull__number", "applies")) == {2: True, 3: False}


def test_a_removed_area_stays_away_until_it_is_restored(site, roster):
    docs, pull = roster.areas.get(name="Docs"), site.open(1)
    correct(pull, "Docs", applies=True)
    browser = browser_of("admin")

    page = Page.at(browser, address(docs)).press("Remove")
    browser.post(address(docs, "/remove"))
    stated_areas.choose_areas(roster.members.get(person=person("reviewer")), ["documentation"])
    given_areas.adopt(roster, {"Docs": {"paths": ["/docs/"]}}, giver="a")
    stated_areas.area_named(roster, "Docs")

    assert [area.name for area in roster.areas.all()] == ["Releases"]
    assert evidence(pull) == evidence(placed(pull)) == {}
    assert "was removed. Restore it" in page.follow("Add an area").press("Save", name="Docs").text

    page.press("Restore Docs")

    assert areas_of(roster, "reviewer") == ["Docs"]
    assert evidence(placed(pull)) == {"Docs": "reviewer put it there"}
    assert site.repository.events.filter(kind=Event.Kind.ROSTER_CHANGED, actor=person("admin")).count() == 2


def test_an_import_can_still_take_away_the_owner_of_an_area_that_was_merged(site, roster):
    page = "Committers\n- @committer\n- @ada\nArea owners\n- Tapes: @{}\n"
    membership.import_page(roster, roster_page.read(page.format("ada").encode()))
    tapes, docs = roster.areas.get(name="Tapes"), roster.areas.get(name="Docs")
    areas.merge(site.repository, actor=Origin.COMMAND, area_id=tapes.pk, into_id=docs.pk)

    membership.import_page(roster, roster_page.read(page.format("committer").encode()))

    assert [str(member.person) for member in docs.owners.all()] == ["committer"]
