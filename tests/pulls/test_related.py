import pytest
from django.contrib.auth.models import AnonymousUser

from reviewhub.errors import BadInput
from reviewhub.pulls import related_groups
from reviewhub.pulls.index import Index
from reviewhub.pulls.related import related_to
from reviewhub.pulls.search import Search
from reviewhub.workflow.actions import duplicates
from tests.support.relating import relate
from tests.support.stored import StoredRepository, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def stored():
    return StoredRepository()


def groups(stored, kind):
    clusters = related_groups.clusters_of(stored.repository, kind)
    return [
        [pull.number for pull in group.pulls]
        for group in related_groups.load(stored.repository, kind, clusters)
    ]


def test_a_relation_reads_differently_as_each_side_ends(stored):
    one, two = stored.open(1), stored.open(2)
    for kind in ("conflict", "duplicate", "breaks"):
        relate(one, two, kind)

    def bearings(state):
        stored.repository.pulls.filter(number=2).update(state=state)
        return [[each.bearing for each in related_to(pull)] for pull in (one, two)]

    assert bearings("open") == [["breaks", "duplicate", "conflict"]] * 2
    assert bearings("merged") == [["breaks_base", "superseded"], ["breaks", "supersedes"]]
    assert bearings("closed") == [[], []]


def test_groups_are_one_decision_each(stored):
    pull = {number: stored.open(number) for number in range(1, 8)}
    for first, second in [(1, 2), (3, 4), (4, 5), (5, 6)]:
        relate(pull[first], pull[second])
    for first, second, path in [(1, 2, "a.py"), (2, 3, "a.py"), (3, 4, "b.py"), (6, 7, "a.py")]:
        relate(pull[first], pull[second], "conflict", path)
    for first, second in [(7, 1), (7, 2), (1, 3)]:
        relate(pull[first], pull[second], "breaks")

    assert groups(stored, "duplicate") == [[3, 4, 5, 6], [1, 2]]
    assert groups(stored, "conflict") == [[1, 2, 3], [3, 4], [6, 7]]
    assert groups(stored, "breaks") == [[1, 2, 7], [1, 3]]

    duplicates.tell_apart(stored.repository, actor=person("reviewer"), pairs=[(6, 3), (1, 2)])
    assert groups(stored, "duplicate") == [[3, 4, 5], [5, 6]]  # 3 and 6 do not meet again through others
    assert groups(stored, "conflict")[0] == [1, 2, 3]


def test_search_finds_related_ones(stored):
    one, two, three, merged = stored.open(1), stored.open(2), stored.open(3), stored.open(4, state="merged")
    relate(one, two, "conflict")
    relate(three, merged)

    def found(query):
        return sorted(
            pull.number for pull in Search(query, AnonymousUser()).apply(stored.repository.pulls.all())
        )

    assert found("related:conflict") == [1, 2]
    assert found("related:superseded") == found("related:duplicate") == found("-related:conflict") == [3]
    assert found("related:#2") == found("related:2") == [1]
    assert found("related:breaks") == []
    with pytest.raises(BadInput, match="Did you mean `related:breaks`"):
        found("related:break")


def test_the_index_keeps_families_and_repositories_apart(stored):
    one, two, three = stored.open(1), stored.open(2), stored.open(3)
    lines, many = Index("lines"), [str(number) for number in range(2000)]
    lines.put(one, ["gone", "common"])
    lines.put(one, ["common", "rare", *many])
    lines.put(two, ["common"])
    Index("names").put(two, ["rare"])
    lines.put(StoredRepository("other/project").open(1), ["rare"])

    assert lines.holders(three, ["gone", "rare", "common"]) == {
        one.pk: {"rare", "common"},
        two.pk: {"common"},
    }
    assert lines.holders(three, ["rare", "common"], most_per_key=1) == {one.pk: {"rare"}}
    assert lines.holders(three, many) == {one.pk: set(many)}
    assert lines.holders(one, ["rare"]) == {}
