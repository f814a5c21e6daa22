"""What is decided from two footprints must be what git decides."""

from dataclasses import replace
from itertools import combinations

import pytest

from reviewhub.analysis.collisions import keys, wording
from reviewhub.analysis.collisions.clashes import are_comparable, clashes_between, needs_trial
from reviewhub.analysis.collisions.reading import edits_in, footprint_of, landing_of
from reviewhub.analysis.collisions.values import Edit, Footprint, Touch
from reviewhub.analysis.scope import Scope
from reviewhub.git.merges import bench_for
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits
from tests.support.repos import GitRepo

TEXT = "".join(f"line {number}\n" for number in range(1, 21))
BASE = {"a.txt": TEXT, "logo.png": b"\0logo", "old/only.txt": "alone\n" * 3}


def edited(old, new):
    return TEXT.replace(old, new)


CHANGES = {
    "line 10": {"a.txt": edited("line 10\n", "ten\n")},
    "line 10 too": {"a.txt": edited("line 10\n", "ten\n").replace("line 3\n", "")},
    "line 10 as CRLF": {"a.txt": edited("line 10\n", "ten\r\n")},
    "line 11": {"a.txt": edited("line 11\n", "eleven\n")},
    "after line 11": {"a.txt": edited("line 11\n", "line 11\nmore\n")},
    "append": {"a.txt": f"{TEXT}end\n"},
    "append with no newline": {"a.txt": f"{TEXT}end"},
    "delete": {"a.txt": None},
    "rename": {"a.txt": None, "b.txt": TEXT},
    "rename and edit": {"a.txt": None, "c.txt": edited("line 10\n", "zehn\n")},
    "add b": {"b.txt": "other\n"},
    "add new": {"new": "one\n"},
    "add another new": {"new": "two\n"},
    "add an empty new": {"new": ""},
    "add under new": {"new/file.txt": "three\n"},
    "binary": {"logo.png": b"\0red"},
    "another binary": {"logo.png": b"\0blue"},
    "move a folder": {"old/only.txt": None, "fresh/only.txt": BASE["old/only.txt"]},
    "add to that folder": {"old/second.txt": "four\n"},
}


@pytest.fixture(scope="module")
def landed(tmp_path_factory):
    """A bench, and each change's footprint on it."""
    git = GitRepo(tmp_path_factory.mktemp("clashes"))
    tip = git.commit(BASE)
    with bench_for(Repo(git.path), tip, tip) as bench:
        footprints = {}
        for number, (name, files) in enumerate(CHANGES.items()):
            head = git.push_pull(number, files)
            scope = Scope(landing_of(bench, head, Limits()), Limits())
            footprints[name] = replace(footprint_of(scope), head=head)
        yield bench, footprints


def test_every_pair_comes_out_as_git_merges_it(landed):
    bench, footprints = landed
    left_to_git = set()
    for (one, first), (other, second) in combinations(footprints.items(), 2):
        conflicts = bench.land_both(first.head, second.head).conflicts
        clashes = clashes_between(first, second)
        if needs_trial(first, second, clashes):
            left_to_git.add((one, other))
        else:
            assert bool(clashes) == bool(conflicts), (one, other)
        for seeker, holder in ((first, second), (second, first)) if conflicts else ():
            assert set(keys.sought_by(seeker)) & set(keys.held_by(holder)), (one, other)
    assert left_to_git == {
        ("rename", "add b"),
        *((name, "add an empty new") for name in ("add new", "add another new")),
        *((name, "add under new") for name in ("add new", "add another new", "add an empty new")),
        ("move a folder", "add to that folder"),
    }


@pytest.mark.parametrize(
    ("one", "other", "evidence"),
    [
        ("line 10", "line 10 as CRLF", "#1 and #2 both change `a.txt` at line 10."),
        ("append", "append with no newline", "#1 and #2 both change `a.txt` after line 20."),
        ("line 10", "delete", "#2 deletes `a.txt`, which #1 changes."),
        ("delete", "rename", "#1 deletes `a.txt`, which #2 changes."),
        ("rename", "rename and edit", "#1 and #2 give `a.txt` different new names."),
        ("binary", "another binary", "#1 and #2 both change the binary file `logo.png`."),
    ],
)
def test_the_evidence_says_what_and_where(landed, one, other, evidence):
    _, footprints = landed
    assert wording.of_conflict(1, 2, clashes_between(footprints[one], footprints[other])).evidence == (
        evidence,
    )


def editing(*edits, paths=("a.txt",), old="old"):
    new = Entry("100644", repr(edits))
    return Footprint(touches=tuple(Touch(path, Entry("100644", old), new, edits=edits) for path in paths))


def test_far_edits_of_one_file_are_never_compared():
    sought = set(keys.sought_by(editing(Edit(5, 6, "x"))))
    assert sought.isdisjoint(keys.held_by(editing(Edit(50, 51, "y"))))
    assert not sought.isdisjoint(keys.held_by(editing(Edit(0, 5_000, "y"))))


def test_long_evidence_is_cut_short_but_all_paths_are_kept():
    paths = [f"{letter}.txt" for letter in "abcde"]
    first, second = (editing(*(Edit(at, at + 2, by) for at in range(0, 50, 10)), paths=paths) for by in "xy")
    collision = wording.of_conflict(1, 2, clashes_between(first, second))
    assert collision.evidence[0].endswith(
        "at lines 1\N{EN DASH}2, 11\N{EN DASH}12, 21\N{EN DASH}22 and 2 more."
    )
    assert collision.evidence[-1] == "They conflict in 2 more files."
    assert list(collision.paths) == paths


def test_line_numbers_of_different_versions_are_not_compared():
    assert are_comparable(editing(Edit(1, 2, "x")), editing(Edit(1, 2, "y")))
    assert not are_comparable(editing(Edit(1, 2, "x")), editing(Edit(1, 2, "y"), old="newer"))


def test_edits_are_placed_by_the_old_lines():
    patch = "@@ -0,0 +1 @@\n+@@ -9 +9 @@\n@@ -10,4 +11,3 @@ def f():\n a\n--- b\n c\n-d\n\\ No newline\n+d\n"
    assert [edit[:2] for edit in edits_in(patch)] == [(0, 0), (10, 11), (12, 13)]
