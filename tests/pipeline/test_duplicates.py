from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.analysis.likeness.reading import likeness_of
from reviewhub.jobs.models import Job
from reviewhub.limits import Limits
from reviewhub.pipeline.analyze import record_failure
from reviewhub.pipeline.duplicates import find_duplicates
from reviewhub.pipeline.sync import store
from reviewhub.pulls import likenesses, work
from reviewhub.pulls.issues import follow_links, store_issue
from reviewhub.pulls.models import IndexEntry, PullRequest, Relation, StoredLikeness
from tests.support.credentials import PASSWORD
from tests.support.diffs import change_of
from tests.support.jobs import run_jobs
from tests.support.stored import StoredRepository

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
    assert duplicates()[201, 940].second.state == "merged"
    assert project.pull(201).is_open

    # An old merge leaves the index, and still supersedes after a push.
    monkeypatch.setattr(likenesses, "MERGED_LATELY", timedelta())
    likenesses.follow_the_clock()
    assert not IndexEntry.objects.filter(pull__number=940, family="likeness").exists()
    project.push(201, {"NOTES.md": "Turns are checked.\n"})
    assert list(duplicates()) == [(201, 940)]


def test_a_twin_that_merged_unseen_is_found_and_a_stack_is_not(bare_project):
    project = bare_project
    project.propose(1, GUARDED, "Refuse negative turns")
    project.propose(2, GUARDED, "Check the argument", by="newcomer")
    project.git.push_pull(3, {PATH: GUARDED[PATH] + "spin()\n"}, "Spin at once", onto="refs/pull/2/head")
    project.git.git("merge", "--quiet", "--no-ff", "--no-edit", "refs/pull/1/head")
    project.sync()

    assert project.pull(1).state == "merged"
    assert (1, 2) in duplicates()
    assert (2, 3) not in duplicates()

    # Its likeness goes with a closing, and is read again although nothing is analysed.
    for state, is_found in (("closed", False), ("open", True)):
        sighting = replace(store.Sighting.of(project.pull(2)), state=state)
        with store.saving(project.repository, sighting, committed_at=None):
            pass
        run_jobs()
        assert Relation.objects.of(project.pull(2)).filter(kind="duplicate").exists() == is_found
        assert StoredLikeness.objects.filter(pull__number=2).exists() == is_found


@pytest.mark.parametrize("is_merged_unseen", [False, True])
def test_evidence_repeats_no_secret_that_only_one_diff_gives_away(bare_project, is_merged_unseen):
    project, secret = bare_project, f"{PASSWORD[:11]}-{PASSWORD[11:]}"
    title, files = f"Accept {secret}\n\nFixes #77", {f"keys/{secret}.py": "KNOWN = True\n"}
    project.propose(1, files | {"login.py": f'password = "{secret}"\n'}, title)
    project.propose(2, files, title, by="newcomer")
    if is_merged_unseen:
        project.git.git("merge", "--quiet", "--no-ff", "--no-edit", "refs/pull/1/head")
    project.sync()

    reason = duplicates()[1, 2].reason
    assert not any(piece in reason for piece in secret.split("-"))


@pytest.fixture
def submit():
    stored = StoredRepository()

    def submit(number, files, **columns):
        pull = stored.open(number, ci=None, **columns)
        likenesses.store_likeness(pull, pull.revision, likeness_of(change_of(files), Limits()))
        find_duplicates(pull.pk)
        return pull

    return submit


def settle():
    for job in Job.objects.filter(kind=work.FIND_DUPLICATES.name):
        find_duplicates(job.subject)
        job.delete()


def test_a_pair_follows_its_links_and_what_the_issue_turns_out_to_be(submit):
    first, second = submit(2, GUARDED, body="Fixes #77"), submit(1, {"a.py": "A = 1\n"}, by="newcomer")
    second.body = "Closes #77"
    for pull in (first, second):
        follow_links(pull)
    before = timezone.now()
    settle()
    assert list(duplicates()) == [(1, 2)]
    assert PullRequest.objects.filter(concluded_at__gt=before).count() == 2

    before = timezone.now()
    find_duplicates(first.pk)
    assert not PullRequest.objects.filter(concluded_at__gt=before).exists()

    for title, expected in (("[RFC] Spinning", []), ("It spins backwards", [(1, 2)])):
        store_issue(first.repository, 77, title, "")
        settle()
        assert list(duplicates()) == expected

    second.body = ""
    follow_links(second)
    settle()
    assert not duplicates()


def test_a_failed_analysis_keeps_no_pair(submit):
    submit(1, GUARDED)
    pull = submit(2, GUARDED)
    assert list(duplicates()) == [(1, 2)]
    record_failure(pull.pk, "The source is down.")
    settle()
    assert not duplicates()
    assert not IndexEntry.objects.filter(pull=pull, family="likeness").exists()


def test_a_crowd_costs_no_more_and_hides_no_twin(submit, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(likenesses, "MOST_CANDIDATES", 2)

    def edit(lines):
        return {PATH: ("def spin():\n    pass\n", f"def spin():\n    pass\n{lines}")}

    for number in range(1, 9):
        submit(number, edit(f"    turn({number})\n    stop({number})\n"))
    pull = submit(9, edit("    turn(7)\n    stop(7)\n    rest()\n"))

    assert list(duplicates()) == [(7, 9)]
    assert len(likenesses.candidates(pull, likenesses.submissions([pull.pk])[pull.pk].likeness)) == 2
    with django_assert_max_num_queries(22):
        find_duplicates(pull.pk)
