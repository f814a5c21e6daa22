import pytest

from reviewers import given_areas, membership
from reviewers.models import Role, Roster
from reviewers.roster_page import read

pytestmark = pytest.mark.django_db


@pytest.fixture
def roster():
    roster = Roster.objects.create(name="r")
    membership.import_page(roster, read(b"- @ann: Spec decode, Docs", role=Role.REVIEWER))
    return roster


def areas_of_ann(roster):
    return sorted(area.name for area in roster.members.get().areas.all())


def test_what_people_added_or_removed_outlasts_later_declarations(roster):
    given_areas.adopt(roster, {"Docs": {"paths": ["docs/", "examples/", "old/"]}}, giver="a")
    roster.areas.filter(name="Docs").update(paths=["docs/", "old/", "ours/"], labels=["doc"])

    given_areas.adopt(roster, {"Docs": {"paths": ["docs/", "examples/", "new/"]}}, giver="a")
    assert roster.areas.get(name="Docs").paths == ["docs/", "ours/", "new/"]

    given_areas.adopt(roster, {}, giver="a")
    assert roster.areas.values_list("paths", "labels").get(name="Docs") == (["ours/"], ["doc"])


def test_a_spelling_takes_over_the_rosters_phrase_and_gives_it_back(roster):
    given_areas.adopt(roster, {"Speculation": {"spellings": ["Spec decode"]}, "TPU": {}}, giver="a")
    assert areas_of_ann(roster) == ["Docs", "Speculation"]
    assert roster.areas.count() == 3

    given_areas.adopt(roster, {}, giver="a")

    assert areas_of_ann(roster) == ["Docs", "Spec decode"]
    assert roster.areas.count() == 2


def test_two_givers_leave_each_others_areas_alone(roster):
    given_areas.adopt(roster, {"TPU": {"labels": ["tpu", "xla"]}}, giver="a")
    given_areas.adopt(roster, {"TPU": {"labels": ["tpu"]}}, giver="b")

    given_areas.adopt(roster, {}, giver="a")

    assert roster.areas.get(name="TPU").labels == ["tpu"]
