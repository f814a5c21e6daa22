from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewers import identity
from reviewhub.jobs.models import Job
from reviewhub.pipeline import issue_advice
from reviewhub.pulls import work
from reviewhub.pulls.issue_index import IssueIndex
from reviewhub.pulls.issues import note_no_issue, store_issue
from reviewhub.pulls.models import FileList, Issue, IssueTerm, StoredGist
from tests.support.jobs import run_jobs
from tests.support.reports import report, traceback
from tests.support.stored import StoredRepository, person

pytestmark = pytest.mark.django_db

POOL, QUEUE = "widgets/memory/pool.py", "widgets/scheduler/queue.py"
CRASH = report(traceback("KeyError: 'block'", f"{QUEUE}:step", f"{POOL}:free"))


@pytest.fixture
def repository():
    repository = StoredRepository().repository
    repository.refresh_from_db()
    branch = repository.base_branches.create(name="main", tip="0" * 40)
    FileList.objects.create(branch=branch, paths=[POOL, QUEUE])
    for name in ("bug", "scheduler", "stale"):
        repository.labels.create(name=name)
    return repository


def advise():
    Job.objects.exclude(kind=work.ADVISE_ON_ISSUES.name).delete()
    run_jobs()
    assert not Job.objects.exists()


def said(rows, name):
    return {str(getattr(row, name)): row.reason for row in rows.all()}


def people(issue):
    return said(issue.suggested_people, "person")


def originals(issue):
    return list(said(issue.likely_originals, "original"))


def test_a_traceback_gives_areas_labels_and_people(repository):
    repository.base_branches.update(code_owners="/widgets/memory/ @committer")
    bot = identity.for_account(7, "helper[bot]", is_bot=True)
    for index, author in enumerate([person("second-reviewer"), person("retired"), bot]):
        repository.commits.create(sha=str(index), author=author, paths=[POOL], at=timezone.now())
    issue = store_issue(repository, 1, "[Bug]: It crashes", CRASH)
    vague = store_issue(repository, 2, "Hello", "")
    advise()

    assert said(issue.areas, "area") == {"Scheduler": f"it names {QUEUE}"}
    assert said(issue.suggested_labels, "label") == {
        "bug": "The title has the tag [Bug]",
        "scheduler": f"It is in the area Scheduler, since it names {QUEUE}",
    }
    assert people(issue) == {
        "reviewer": f"Lists Scheduler as an area, and it names {QUEUE}",
        "committer": "Code owner of /widgets/memory/",
        "second-reviewer": f"Wrote 1 earlier change to {POOL}",
    }
    assert (people(vague), Issue.objects.filter(advised_at=None).count()) == ({}, 0)

    facts = {"author": person("reviewer"), "assignees": [person("committer")], "labels": ["bug"]}
    store_issue(repository, 1, issue.title, CRASH, **facts)
    advise()
    assert list(people(issue)) == ["second-reviewer"]
    assert list(said(issue.suggested_labels, "label")) == ["scheduler"]


def test_advice_follows_the_roster_and_is_otherwise_left_alone(repository):
    issue = store_issue(repository, 1, "The scheduler starves requests", "")
    advise()
    before = Issue.objects.get().advised_at
    store_issue(repository, 1, issue.title, "", comment_count=3)
    work.request_routing_of_all(repository)
    advise()
    assert (list(people(issue)), Issue.objects.get().advised_at) == (["reviewer"], before)

    member, today = repository.roster.members.get(person=person("reviewer")), timezone.localdate()
    member.absences.create(first_day=today, last_day=today + timedelta(days=3))
    work.request_routing_of_all(repository)
    advise()
    assert people(issue) == {}

    repository.roster.areas.filter(name="Docs").update(spellings=["Starves"])
    work.request_routing_of_all(repository)
    advise()
    assert list(people(issue)) == ["second-reviewer"]


def test_originals_follow_what_becomes_of_them(repository, monkeypatch):
    monkeypatch.setattr(issue_advice, "BATCH", 2)
    late = store_issue(repository, 9, "Freeing fails", CRASH)
    advise()
    first = store_issue(repository, 1, "It crashes", CRASH)
    second = store_issue(repository, 2, "A crash under load", CRASH)
    store_issue(repository, 3, "A crash under load", report(traceback("KeyError: 'page'", f"{POOL}:free")))
    advise()
    assert (originals(first), originals(second), originals(late)) == ([], ["#1"], ["#1", "#2"])

    store_issue(repository, 1, first.title, CRASH, is_open=False, closing_reason="completed")
    store_issue(repository, 2, second.title, CRASH, is_open=False, closing_reason="duplicate")
    advise()
    assert (originals(second), originals(late)) == ([], ["#1"])

    note_no_issue(repository, 1, is_pull=False)
    advise()
    assert originals(late) == []
    assert not IssueTerm.objects.filter(issue=first)
    assert not StoredGist.objects.filter(issue=first)


def test_a_lookup_stays_within_its_repository_and_takes_few_queries(repository):
    store_issue(StoredRepository("acme/other").repository, 1, "It crashes", CRASH)
    issues = [store_issue(repository, number, "It crashes", CRASH, labels=["bug"]) for number in range(2, 27)]
    for each in Issue.objects.values_list("pk", flat=True):
        issue_advice._index(each)
    with CaptureQueriesContext(connection) as queries:
        found = IssueIndex(repository).neighbours(issues[-1])
    assert [each.number for each in found] == list(range(2, 22))
    assert len(queries) == 5
