from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from reviewers import given_areas, membership, stated_areas
from reviewers.models import Area, Nomination, Roster, Thresholds
from reviewhub.errors import BadInput
from reviewhub.pulls.models import AreaCorrection, Event, Origin, Repository
from reviewhub.workflow.actions import accounts, escalations, nominations, roster_imports, rosters, sharing
from reviewhub.workflow.refusals import NotAllowed, Outdated
from tests.support.pages import Page
from tests.support.project import NAME, ROSTER
from tests.support.stored import StoredRepository, assign, browser_of, person

VAULT = "acme/vault"
VAULT_ROSTER = """
Committers
- @committer
- @second-reviewer: Docs, Ciphers
Reviewers
- @keyholder: Scheduler
Emeritus
- @reviewer
"""


@pytest.fixture
def admin(db):
    return accounts.account_for("admin", make_admin=True)


@pytest.fixture
def widgets(db):
    return StoredRepository()


@pytest.fixture
def vault(db):
    return StoredRepository(VAULT, is_public=False, roster=VAULT_ROSTER)


def roster_of(site):
    site.repository.refresh_from_db()
    return site.repository.roster


def roles(site):
    return dict(roster_of(site).members.values_list("person__handle", "role"))


def test_an_admin_previews_who_gains_what_and_then_shares(admin, widgets, vault):
    browser, choice = browser_of("admin"), {"host": widgets.repository.pk}

    preview = Page(browser, browser.get(f"/{VAULT}/roster/share", choice))

    assert f"{VAULT} 1 Private reviewer Emeritus → reviewer Gains access" in preview.text
    assert f"{NAME} 2 Public keyholder Reviewer second-reviewer Reviewer → committer What" in preview.text
    assert Roster.objects.count() == 2
    assert browser_of("committer").post(f"/{VAULT}/roster/share", choice).status_code == 403
    assert browser.post(f"/{NAME}/roster/share", choice).status_code == 422
    with pytest.raises(NotAllowed):
        sharing.share(vault.repository, actor=person("committer"), host=widgets.repository)

    for _ in range(2):
        page = preview.press("Share the roster")

    assert page.links[NAME] == f"/{NAME}/roster"
    with pytest.raises(Outdated):
        rosters.set_member(vault.repository, actor=admin, person=admin, role="reviewer")
    assert roster_of(vault) == roster_of(widgets) == Roster.objects.get()
    assert roles(vault) == {
        "committer": "committer",
        "second-reviewer": "committer",
        "reviewer": "reviewer",
        "keyholder": "reviewer",
        "retired": "emeritus",
    }
    logged = Event.objects.filter(actor=admin)
    assert sorted(event.repository.full_name for event in logged) == [VAULT, NAME]
    assert f"In {VAULT}, reviewer: emeritus → reviewer, and can read it" in logged[0].text


def test_nothing_is_lost_by_sharing_or_by_parting(admin, widgets, vault):
    today, pull = timezone.localdate(), vault.open(1)
    for site, path, handle in [(widgets, "docs/", "reviewer"), (vault, "manual/", "keyholder")]:
        roster = roster_of(site)
        given_areas.adopt(roster, {"Docs": {"paths": [path]}}, giver=str(site.repository.pk))
        roster.sigs.create(name="Core").members.set(roster.members.filter(person=person(handle)))
    both = roster.members.filter(person=person("second-reviewer"))
    both.update(capacity=4, organisation="Locks", accepts_suggestions=False)
    both.get().absences.create(first_day=today, last_day=today + timedelta(days=2))
    docs = roster.areas.get(name="Docs")
    docs.owners.set(both)
    escalations.escalate(pull.pk, actor=person("committer"), question="One pool?", sig="Core")
    AreaCorrection.objects.create(pull=pull, area=docs, applies=True, event=pull.events.last())

    def paths_once_all_is_found(site):
        roster = roster_of(site)
        member = roster.members.get(person=person("second-reviewer"))
        stated_areas.list_areas(member, ["Docs"])
        assert (member.capacity, member.organisation, member.accepts_suggestions) == (4, "Locks", False)
        assert sorted(area.name for area in member.areas.all()) == ["Ciphers", "Docs"]
        assert roster.away_until(today) == {member.person_id: today + timedelta(days=2)}
        assert roster.areas.get(name="Scheduler").members.count() == 2
        assert {str(each.person) for each in roster.sigs.get().members.all()} == {"keyholder", "reviewer"}
        assert pull.escalations.get().sig == roster_of(vault).sigs.get()
        assert pull.area_corrections.get().area == roster_of(vault).areas.get(name="Docs")
        return member.owned_areas.get().paths

    sharing.share(vault.repository, actor=admin, host=widgets.repository)
    assert paths_once_all_is_found(vault) == ["docs/", "manual/"]

    page = Page.at(browser_of("admin"), f"/{VAULT}/roster/share")
    for _ in range(2):
        page.press("Stop sharing")
    assert Roster.objects.count() == 2
    assert roles(vault) == roles(widgets)
    assert (paths_once_all_is_found(widgets), paths_once_all_is_found(vault)) == (["docs/"], ["manual/"])


def test_an_area_stays_removed_only_if_neither_roster_uses_it(admin, widgets, vault):
    roster_of(vault).areas.filter(name__in=["Ciphers", "Scheduler"]).update(is_removed=True)
    for site, name in [(widgets, "C"), (vault, "C++")]:
        Area.objects.add_to(site.repository.roster, name)

    sharing.share(vault.repository, actor=admin, host=widgets.repository)
    sharing.part(vault.repository, actor=admin)

    for site in (widgets, vault):
        names = roster_of(site).areas.values_list("name", flat=True)
        assert sorted(names) == ["C", "C++", "Docs", "Releases", "Scheduler"]


def test_nominations_and_thresholds_go_along_and_never_double(admin, widgets, vault):
    for site, said in [(widgets, "Kind"), (vault, "Careful")]:
        case = dict.fromkeys(Nomination.HEADS, said)
        nominations.nominate(
            site.repository, actor=person("committer"), handle="ada", case=case, organisation="A"
        )
    Thresholds.objects.create(roster=roster_of(vault), merged=1, reviewed=2, reviewed_alone=3)

    for _ in range(2):
        sharing.share(vault.repository, actor=admin, host=widgets.repository)
        sharing.part(vault.repository, actor=admin)

    for roster in map(roster_of, (widgets, vault)):
        found = [(each.case["reviews"], each.steps.count()) for each in roster.nominations.open()]
        assert found == [("Careful", 1), ("Kind", 1)]
        assert Thresholds.rule_of(roster).reviewed_alone == 3


def test_a_copy_remembers_what_was_imported_so_a_later_choice_still_stands(admin, widgets, vault):
    page = roster_imports.read_page(b"handle,capacity\nkeyholder,5\n", None)
    roster_imports.import_page(vault.repository, actor=admin, page=page)
    sharing.share(vault.repository, actor=admin, host=widgets.repository)
    roster_of(vault).members.update(capacity=None)

    sharing.part(vault.repository, actor=admin)
    roster_imports.import_page(vault.repository, actor=admin, page=page)

    assert roster_of(vault).members.get(person=person("keyholder")).capacity is None


def test_moving_to_a_third_roster_gives_nobody_a_role_in_the_one_left_behind(admin, widgets, vault):
    third = StoredRepository("acme/axles", roster="- @stranger")
    sharing.share(widgets.repository, actor=admin, host=vault.repository)

    sharing.share(widgets.repository, actor=admin, host=third.repository)

    assert roster_of(widgets) == roster_of(third)
    assert roles(widgets).keys() - roles(vault).keys() == {"stranger"}


def test_load_counts_across_repositories_and_a_private_one_stays_unnamed(admin, widgets, vault, client):
    sharing.share(vault.repository, actor=admin, host=widgets.repository)
    assign(widgets.open(1), "reviewer")
    given_areas.adopt(roster_of(vault), {"Scheduler": {"paths": ["locks/"]}}, giver=str(vault.repository.pk))
    scheduler = roster_of(vault).areas.get(name="Scheduler")
    assign(vault.open(1, title="A secret plan"), "reviewer").areas.create(area=scheduler)
    profile = f"/{NAME}/people/{person('reviewer').pk}"

    assert Page.at(browser_of("committer"), profile).links["A secret plan"] == f"/{VAULT}/pull/1"
    for address, said in [
        (profile, "1 in a repository that you cannot see"),
        (f"/{NAME}/roster", "2 open"),
        (f"/{NAME}/roster/coverage", "Scheduler"),
        (f"/{NAME}/roster/areas/{scheduler.pk}", "locks/"),
    ]:
        page = Page.at(client, address)
        assert said in page.text
        assert "vault" not in page.html
        assert "secret plan" not in page.html
    for path in ("candidates", f"candidates/{person('author').pk}", "candidates/reach"):
        assert "vault" not in browser_of("author").get(f"/{NAME}/roster/{path}", follow=True).text


def test_the_command_adds_a_repository_with_anothers_roster(widgets, git_repo, monkeypatch):
    monkeypatch.setattr("reviewhub.cli.base.ensure_database", lambda: None)
    git_repo.commit({"a.py": ""}, "Start")
    said = StringIO()

    with pytest.raises(BadInput, match="There is no repository 'acme/nope'"):
        call_command("add", str(git_repo.path), "--share-roster", "acme/nope")
    assert Repository.objects.count() == 1

    call_command("add", str(git_repo.path), "--name", VAULT, "--share-roster", NAME, stdout=said)
    assert Roster.objects.get().repositories.count() == 2
    assert f"In {VAULT}, reviewer: none → reviewer, and can read it" in said.getvalue()
    assert Event.objects.last().origin == Origin.COMMAND


def test_neither_page_takes_an_area_away_after_sharing(admin, widgets, vault):
    sharing.share(widgets.repository, actor=admin, host=vault.repository)

    for text in (ROSTER, VAULT_ROSTER, "- @second-reviewer: Docs"):
        membership.import_page(roster_of(widgets), roster_imports.read_page(text.encode(), None))
        assert roster_of(widgets).members.get(person=person("second-reviewer")).stated_areas == [
            "Docs",
            "Ciphers",
        ]


def test_sharing_again_revives_no_nomination_that_was_withdrawn_meanwhile(admin, widgets, vault):
    committer, case = person("committer"), dict.fromkeys(Nomination.HEADS, "Kind")
    sharing.share(vault.repository, actor=admin, host=widgets.repository)
    nominations.nominate(widgets.repository, actor=committer, handle="ada", case=case, organisation="A")
    sharing.part(vault.repository, actor=admin)
    nominations.withdraw(
        vault.repository, actor=committer, nomination_id=roster_of(vault).nominations.get().pk
    )

    sharing.share(vault.repository, actor=admin, host=widgets.repository)

    assert roster_of(widgets).nominations.get().state == Nomination.State.WITHDRAWN
