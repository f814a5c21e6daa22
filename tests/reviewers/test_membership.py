import pytest

from reviewers import membership
from reviewers.models import Role, Roster
from reviewers.roster_page import Entry


@pytest.fixture
def roster(db):
    return Roster.objects.create(name="acme/widgets")


def test_importing_twice_changes_nothing(roster):
    entries = [Entry("ada", Role.REVIEWER, ("Docs",), ("ada@example.org",))]
    membership.import_entries(roster, entries)

    assert str(membership.import_entries(roster, entries)) == "0 added, 0 updated, 1 unchanged"


def test_a_page_of_reviewers_demotes_nobody_and_wipes_nothing(roster):
    membership.import_entries(roster, [Entry("Ada", Role.COMMITTER, ("Docs",))])
    roster.members.update(capacity=2)

    membership.import_entries(roster, [Entry("ada", Role.REVIEWER), Entry("grace", Role.REVIEWER)])

    ada = roster.members.get(person__handle="Ada")
    assert (ada.role, ada.stated_areas, ada.capacity) == (Role.COMMITTER, ["Docs"], 2)


def test_spellings_of_one_topic_are_one_area(roster):
    entries = [
        Entry("ada", Role.REVIEWER, ("Cache connectors", "cache connector")),
        Entry("grace", Role.REVIEWER, ("cache Connector and C++", "C")),
    ]

    membership.import_entries(roster, entries)

    assert roster.areas.get(slug="cache-connectors").members.count() == 2
    assert roster.areas.count() == 3
