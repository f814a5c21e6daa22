from datetime import timedelta

import pytest

from reviewhub.pulls import likenesses
from reviewhub.pulls.models import IndexEntry, Relation

pytestmark = pytest.mark.django_db

PATH = "widgets/core.py"
GUARDED = {PATH: "def spin(turns=1):\n    if turns < 0:\n        raise ValueError(turns)\n    return turns\n"}
CLAMPED = {PATH: "def spin(count=0):\n    return max(count, 0)\n"}


def duplicates():
    rows = Relation.objects.standing().filter(kind=Relation.Kind.DUPLICATE)
    return {(row.first.number, row.second.number): row for row in rows}


def test_two_fixes_of_one_issue_are_paired_until_a_person_decides(bare_project, monkeypatch):
    project = bare_project
    project.propose(940, CLAMPED, "Clamp the count\n\nFixes #77", by="newcomer")
    project.propose(941, {"widgets/gears.py": "RATIO = 3\n"}, "Refuse negative turns of gears")
    project.open(201, GUARDED, "Refuse negative turns\n\nFixes #77")

    assert list(duplicates()) == [(201, 940)]
    relation = duplicates()[201, 940]
    assert relation.evidence[0] == "#201 and #940 both close #77."
    assert "Both change `spin` in `widgets/core.py`." in relation.evidence
    assert relation.paths == [PATH]

    project.merge(940)
    assert list(duplicates()) == [(201, 940)]
    assert project.pull(201).is_open

    # An old merge leaves the index, and still supersedes after a push.
    monkeypatch.setattr(likenesses, "MERGED_LATELY", timedelta())
    likenesses.follow_the_clock()
    assert not IndexEntry.objects.filter(pull__number=940, family="likeness").exists()
    project.push(201, {"NOTES.md": "Turns are checked.\n"})
    assert list(duplicates()) == [(201, 940)]
