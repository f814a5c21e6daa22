from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from reviewhub.insights import load
from reviewhub.insights.scope import Scope
from reviewhub.pulls.models import Repository, Review
from reviewhub.pulls.search import Search
from tests.support.stored import StoredRepository, assign, hand_off, person, review


@pytest.fixture
def site(db):
    return StoredRepository()


def figures(site):
    return load.figures(Scope(site.repository, AnonymousUser()))


def table(figure):
    return {row.label: [cell.value for cell in row.cells] for row in figure.rows}


def test_people_come_by_name_and_every_number_is_its_lists_length(site, django_assert_max_num_queries):
    site.repository.roster.members.filter(person=person("second-reviewer")).update(capacity=3)
    assign(site.open(1), "second-reviewer")
    review(assign(site.open(2), "second-reviewer"), "second-reviewer", Review.Verdict.REQUEST_CHANGES, "No")
    review(site.open(3), "committer")
    hand_off(site.open(4))
    site.open(5, days_ago=4)
    site.open(6, days_ago=9, by="reviewer", has_conflict=True)

    with django_assert_max_num_queries(10):
        people, pools = figures(site)

    assert list(table(people).items()) == [
        ("committer", [0, 0, "no limit", "no limit", 1]),
        ("reviewer", [0, 0, "no limit", "no limit", 0]),
        ("second-reviewer", [1, 1, 1, 3, 0]),
    ]
    assert table(pools) == {"Reviewers": [1, 1, 0], "Committers": [0, 0, 1]}
    cells = [cell for row in (*people.rows, *pools.rows) for cell in row.cells if cell.search]
    lists = [Search(cell.search, AnonymousUser()).apply(site.repository.pulls.all()) for cell in cells]
    assert [cell.value for cell in cells] == [each.count() for each in lists]


def test_someone_who_is_away_has_no_room(site):
    today = timezone.localdate()
    member = site.repository.roster.members.get(person=person("reviewer"))
    member.absences.create(first_day=today, last_day=today + timedelta(days=2))

    people, pools = figures(site)

    assert people.rows[1].note.startswith("Reviewer · Away until")
    assert table(people)["reviewer"][2] == 0
    assert pools.rows[0].note == "1 of 2 can take more"


def test_a_shared_roster_shares_capacity_without_naming_a_private_repository(site):
    roster = site.repository.roster
    roster.members.update(capacity=5)
    for name, is_public in (("acme/open", True), ("acme/secret", False)):
        other = StoredRepository(name, is_public=is_public)
        Repository.objects.filter(full_name=name).update(roster=roster)
        assign(other.open(1), "reviewer")

    people, _ = figures(site)

    assert [column.label for column in people.columns[2:4]] == ["In acme/open", "In private repositories"]
    assert table(people)["reviewer"] == [0, 0, 1, 1, 3, 5, 0]
    assert [cell.address for cell in people.rows[1].cells[2:4]] == [
        "/acme/open/pulls?q=holder%3Areviewer",
        "",
    ]
