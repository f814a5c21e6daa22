import csv
import io

import pytest

from reviewers import identity, membership, roster_page, stated_areas
from reviewers.models import Person, Role, Roster
from reviewers.roster_page import Entry, Page, export


@pytest.fixture
def roster(db):
    return Roster.objects.create(name="acme/widgets")


def test_importing_twice_changes_nothing(roster):
    entries = [Entry("ada", Role.REVIEWER, ("Docs",), ("ada@example.org",))]
    membership.import_page(roster, Page(entries))

    assert str(membership.import_page(roster, Page(entries))) == "0 added, 0 updated, 1 unchanged"


def test_a_page_of_reviewers_demotes_nobody_and_wipes_nothing(roster):
    membership.import_page(roster, Page([Entry("Ada", Role.COMMITTER, ("Docs",))]))
    roster.members.update(capacity=2)

    membership.import_page(roster, Page([Entry("ada", Role.REVIEWER), Entry("grace", Role.REVIEWER)]))

    ada = roster.members.get(person__handle="Ada")
    assert (ada.role, ada.stated_areas, ada.capacity) == (Role.COMMITTER, ["Docs"], 2)


def test_spellings_of_one_topic_are_one_area(roster):
    entries = [
        Entry("ada", Role.REVIEWER, ("Cache connectors", "cache connector")),
        Entry("grace", Role.REVIEWER, ("cache Connector and C++", "C")),
    ]

    membership.import_page(roster, Page(entries))

    assert roster.areas.get(slug="cache-connectors").members.count() == 2
    assert roster.areas.count() == 3


def take(roster, text):
    return membership.import_page(roster, roster_page.read(text.encode()))


def people(roster):
    return {str(each.person): (each.role, each.stated_areas) for each in roster.members.all()}


def owners(roster):
    areas = roster.areas.exclude(owners=None)
    return {area.name: sorted(str(each.person) for each in area.owners.all()) for area in areas}


@pytest.mark.parametrize("heading", ["Reviewers", "Emeritus", "Emeritus committers"])
def test_a_committer_who_is_listed_as_less_stays_one_and_is_named(roster, heading):
    take(roster, "Committers\n- @ada")

    result = take(roster, f"{heading}\n- @ada")

    assert people(roster) == {"ada": ("committer", [])}
    assert not result.has_changes
    assert "stays a committer" in result.notes[0]


PAGES = ["Committers\n- @ada: Core\nEmeritus\n- @alan: Tapes", "- @ada: Docs\n- @alan: Disks"]


@pytest.mark.parametrize("pages", [PAGES, PAGES[::-1]], ids=["committers first", "reviewers first"])
def test_two_pages_that_list_the_same_people_settle(roster, pages):
    changed = [take(roster, page).has_changes for page in pages * 2]

    assert changed == [True, True, False, False]
    assert people(roster) == {"ada": ("committer", ["Core"]), "alan": ("reviewer", ["Disks"])}


def test_a_role_follows_the_list_only_when_the_list_changes(roster):
    take(roster, "Committers\n- @ada\nReviewers\n- @alan\n- @grace")
    roster.members.exclude(person__handle="grace").update(role=Role.EMERITUS)

    result = take(roster, "Committers\n- @ada\n- @alan\nEmeritus reviewers\n- @grace")

    assert [str(change) for change in result.updated] == [
        "alan: Role: emeritus → committer",
        "grace: Role: reviewer → emeritus",
    ]
    assert result.notes[0].startswith("@ada is listed as a committer, and stays emeritus")


def test_an_import_updates_what_it_gave_and_leaves_what_people_set(roster):
    header = "handle,areas,organisation,capacity\n"
    take(roster, header + "ada,Docs;CI,Acme,3\nalan,Docs,Acme,3")
    roster.members.filter(person__handle="ada").update(organisation="Own", capacity=None)
    stated_areas.choose_areas(roster.members.get(person__handle="ada"), ["Docs", "Kernels"])

    result = take(roster, header + "ada,CI;Build,Initech,5\nalan,Build,Initech,5")

    assert [(m.stated_areas, m.organisation, m.capacity) for m in roster.members.by_name()] == [
        (["Docs", "Kernels", "Build"], "Own", None),
        (["Build"], "Initech", 5),
    ]
    assert len(result.notes) == 2


def test_bots_and_other_peoples_addresses_are_named_and_not_taken(roster):
    result = take(roster, "- @ada <ada@example.org>\n- @alan <ADA@example.org>\n- @Copilot")

    assert list(people(roster)) == ["ada", "alan"]
    assert identity.for_commit_author("Ada", "ada@example.org").handle == "ada"
    assert len(result.notes) == 2


def test_a_stale_page_gives_nothing_to_whoever_takes_a_freed_handle(roster):
    take(roster, "Committers\n- @ada")
    identity.for_account(1, "ada")
    identity.for_account(1, "countess")
    identity.for_account(2, "ada")

    result = take(roster, "Committers\n- @ada: Engines")

    assert people(roster) == {"countess": ("committer", ["Engines"])}
    assert "renamed" in result.notes[0]


def test_owners_follow_the_page_except_where_an_admin_has_decided(roster):
    listed = "Committers\n- @ada\n- @alan\n- @grace\nArea owners\n"
    take(roster, listed + "- CI, Build (wheels): @ada, @alan\n- Tapes: @alan\n- Plug-ins: @guest")
    member = {str(each.person): each for each in roster.members.all()}
    roster.areas.get(name="CI").owners.add(member["grace"])
    roster.areas.get(name="Build").owners.remove(member["ada"])
    take(roster, listed + "- CI, Build: @ada, @alan, @grace\n- Tapes: @alan")

    result = take(roster, listed + "- CI, Build: @ada")

    assert owners(roster) == {"CI": ["ada", "grace"]}
    assert sorted(map(str, result.owners)) == ["Build: −alan, −grace", "CI: −alan", "Tapes: −alan"]
    assert not roster.areas.filter(name="Plug-ins")
    assert not take(roster, "- @ada\n- @alan").has_changes


AWKWARD = ["=1+1", "-O3 *fast* <b> [a](b)", "__init__ & `co`", "Disks (a, b;@c)", "'=quoted"]


@pytest.mark.parametrize(
    "write", [export.as_page, lambda roster: export.as_csv(roster, with_addresses=True)], ids=["page", "CSV"]
)
def test_an_export_reads_back_as_the_same_roster(roster, write):
    take(
        roster, "Committers\n- @Zed: Core\n- @ada\nReviewers\n- @bo\nEmeritus\n- @al\nArea owners\nCore: @bo"
    )
    stated_areas.choose_areas(roster.members.get(person__handle="bo"), AWKWARD)
    text, copy = write(roster), Roster.objects.create(name="copy")

    take(copy, text)

    assert (people(copy), owners(copy)) == (people(roster), {"Core": ["bo"]})
    assert not take(roster, text).has_changes
    assert write(copy) == text
    assert text.index("ada") < text.index("Zed")


def test_no_cell_is_a_formula_and_no_name_from_git_becomes_a_handle(roster):
    take(roster, "handle,areas,organisation\nada,=A1,Acme;+B2")
    roster.members.create(person=Person.objects.create(name="@root"), role=Role.COMMITTER)
    table = export.as_csv(roster, with_addresses=False)

    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(table), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    for text in (table, export.as_page(roster)):
        assert [entry.handle for entry in roster_page.read(text.encode()).entries] == ["ada"]


def test_a_name_with_a_dot_is_not_cut_down_to_somebody_elses_handle():
    page = roster_page.read(b"- @ada.\n- @alan.turing: Tapes")

    assert ([entry.handle for entry in page.entries], len(page.warnings)) == (["ada"], 1)
