"""Conflicts and breaks, from a push to the stored relation."""

import shutil

import pytest

from reviewhub.git.command import GitError
from reviewhub.jobs.models import Job
from reviewhub.pipeline import analyze
from reviewhub.pipeline.collisions import finding
from reviewhub.pulls import work
from reviewhub.pulls.models import IndexEntry, Relation, StoredFootprint
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db

NOTES = "".join(f"note {number}\n" for number in range(1, 31))
RENAMES_SPIN = {
    "widgets/core.py": "def turn():\n    return 1\n",
    "widgets/cli.py": "from widgets.core import turn\n\nturn()\n",
}
IMPORTS_SPIN = {"widgets/fan.py": "from .core import spin\n"}
BREAKS = "#{} removes `spin` from `widgets.core`, which #{} starts to import in `widgets/fan.py`."


def notes(line, text, before=NOTES):
    return {"notes.txt": before.replace(f"note {line}\n", f"{text}\n")}


def collisions():
    rows = Relation.objects.standing().exclude(kind=Relation.Kind.DUPLICATE)
    return {(row.kind, row.first.number, row.second.number): row.reason for row in rows}


@pytest.fixture
def readings(monkeypatch):
    """The numbers whose footprints are read."""
    numbers, relate = [], finding._relate
    monkeypatch.setattr(
        finding, "_relate", lambda pull, *rest: numbers.append(pull.number) or relate(pull, *rest)
    )
    return numbers


def test_conflicts_follow_pushes_and_the_base(project, readings):
    project.git.commit({"notes.txt": NOTES})
    project.propose(1, notes(10, "one"))
    shifted = f"title\n{NOTES}"
    project.git.commit({"notes.txt": shifted})
    project.propose(2, notes(11, "two", shifted))
    project.propose(3, {"other.txt": "three\n"})
    project.sync()
    assert collisions() == {("conflict", 1, 2): "#1 and #2 both change `notes.txt` at lines 11\N{EN DASH}12."}
    assert Relation.objects.get().paths == ["notes.txt"]

    readings.clear()
    project.git.commit(notes(9, "main", shifted))
    project.sync()
    assert collisions() == {}, "#1 now conflicts with its base"
    assert sorted(readings) == [1, 2]

    project.git.commit({"notes.txt": NOTES})
    project.sync()
    assert collisions() == {("conflict", 1, 2): "#1 and #2 both change `notes.txt` at lines 10\N{EN DASH}11."}

    project.push(1, notes(20, "one"))
    assert collisions() == {}


def test_a_worker_that_gets_ahead_of_the_first_sync_reads_no_footprint_twice(project, readings, monkeypatch):
    project.git.commit({"notes.txt": NOTES})
    project.propose(1, notes(10, "one"))
    project.propose(2, notes(10, "two"))
    project.git.commit(notes(25, "main"))
    with monkeypatch.context() as patch:
        patch.setattr(work, "request_history", lambda repository: None)
        project.sync()
    assert project.pull(1).is_analysed

    work.request_history(project.repository)
    run_jobs()

    assert list(collisions()) == [("conflict", 1, 2)]
    assert sorted(readings) == [1, 2]


def test_a_stack_is_no_conflict_but_its_forks_can_be_on_any_worker(project, settings):
    project.git.commit({"notes.txt": NOTES})
    project.propose(1, notes(10, "one"))
    project.git.push_pull(2, notes(10, "two"), onto="refs/pull/1/head")
    project.git.push_pull(3, notes(10, "three"), onto="refs/pull/1/head")
    project.git.push_pull(4, notes(10, "one") | {"other.txt": "four\n"}, onto="refs/pull/1/head")
    project.sync()
    assert set(collisions()) == {("conflict", 2, 3)}

    Relation.objects.all().delete()
    shutil.rmtree(settings.DATA_DIR / "mirrors")
    work.request_collisions(project.pull(3))
    run_jobs()
    assert set(collisions()) == {("conflict", 2, 3)}


def test_a_closed_or_unreadable_one_keeps_nothing_and_comes_back(project, monkeypatch):
    project.propose(1, {"new.txt": "one\n"})
    head = project.open(2, {"new.txt": "two\n"}).head
    expected = {("conflict", 1, 2): "#1 and #2 each add a different `new.txt`."}
    assert collisions() == expected

    project.git.git("update-ref", "-d", "refs/pull/2/head")
    project.sync()
    assert not Relation.objects.filter(kind="conflict").exists()
    assert not IndexEntry.objects.filter(pull=project.pull(2)).exists()
    project.git.git("update-ref", "refs/pull/2/head", head)
    project.sync()
    assert collisions() == expected

    def fail(*arguments):
        raise GitError("no room")

    with monkeypatch.context() as broken:
        broken.setattr(finding, "_relate", fail)
        work.request_collisions(project.pull(2))
        run_jobs()
    assert collisions() == {}
    project.git.commit({"unrelated.txt": "text\n"})
    project.sync()
    assert collisions() == expected

    monkeypatch.setattr(analyze, "_read_change", fail)
    assert project.push(2, {"new.txt": "again\n"}).analysis == "failed"
    assert collisions() == {}
    assert StoredFootprint.objects.get().pull.number == 1


def test_breaks_outlasts_the_removers_merge_until_the_importer_is_fixed(project):
    project.propose(1, IMPORTS_SPIN)
    project.open(2, RENAMES_SPIN)
    assert collisions() == {("breaks", 2, 1): BREAKS.format(2, 1)}

    old_main = project.git.git("rev-parse", "main")
    project.git.commit({"before.txt": "text\n"})
    project.git.git("merge", "--squash", "refs/pull/2/head")
    project.git.commit({}, "Rename spin (#2)")
    project.git.commit({"after.txt": "text\n"})
    project.git.push_pull(3, IMPORTS_SPIN, "Late", onto=old_main)
    project.sync()
    assert collisions() == {("breaks", 2, 1): BREAKS.format(2, 1), ("breaks", 2, 3): BREAKS.format(2, 3)}

    project.git.push_pull(1, IMPORTS_SPIN, "Rebased, and no more")
    project.push(3, {"widgets/fan.py": "from .core import turn\n"})
    assert ("breaks", 2, 1) in collisions()
    assert ("breaks", 2, 3) not in collisions()


def test_a_remover_breaks_an_importer_that_merged_before_it_was_ever_seen_open(project):
    project.open(1, RENAMES_SPIN)
    project.git.commit(IMPORTS_SPIN, "Add a fan")
    project.sync()
    assert collisions() == {}, "no pull request is known to have brought it"

    project.git.git("update-ref", "refs/pull/2/head", "main")
    project.sync()
    assert collisions() == {("breaks", 1, 2): BREAKS.format(1, 2)}

    project.push(1, {"widgets/core.py": "def turn():\n    return 1\n\n\nspin = turn\n"})
    assert collisions() == {}
    assert not Job.objects.filter(state="failed").exists()
