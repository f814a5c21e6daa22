"""A repository on GitHub as a sync leaves it, for tests of pages that need many pull requests and no git."""

from datetime import timedelta
from hashlib import sha1

from django.test import Client
from django.utils import timezone

from reviewers import identity
from reviewers.models import Roster
from reviewhub.pulls.models import (
    Analysis,
    CheckRun,
    HeadChecks,
    Origin,
    PullRequest,
    Repository,
    Review,
    RunState,
    SyncState,
)
from reviewhub.workflow.actions import assignments, reviews, roster_imports
from reviewhub.workflow.staging import restage
from tests.support.project import NAME, ROSTER

person = identity.for_handle


def browser_of(handle):
    client = Client()
    client.force_login(person(handle))
    return client


class StoredRepository:
    def __init__(self, full_name=NAME, *, is_public=True, roster=ROSTER):
        self.repository = Repository.objects.create(
            full_name=full_name,
            source=Repository.Source.GITHUB,
            default_branch="main",
            is_public=is_public,
            reads_reviews=True,
            default_branch_checks={"tests": RunState.PASSED},
            roster=Roster.objects.create(name=full_name),
        )
        SyncState.objects.create(repository=self.repository, finished_at=timezone.now())
        roster_imports.import_page(
            self.repository, actor=Origin.COMMAND, page=roster_imports.read_page(roster.encode(), None)
        )

    def open(self, number, *, by="author", days_ago=1, ci=RunState.PASSED, **columns):
        at, head = timezone.now() - timedelta(days=days_ago), sha1(b"%d" % number).hexdigest()
        usual = {"analysis": Analysis.DONE, "has_conflict": False, "has_all_reviews": True}
        counts = dict.fromkeys(("p0", "p1", "p2", "p3"), 0)
        pull = self.repository.pulls.create(
            number=number,
            author=person(by),
            base_branch="main",
            head=head,
            created_at=at,
            updated_at=at,
            **{"title": f"Change {number}"} | usual | counts | columns,
        )
        pull.revision = pull.revisions.create(head=head, base_branch="main", analysis=pull.analysis)
        pull.save()
        if ci:
            checks = HeadChecks(pull=pull, head=head)
            checks.runs = [CheckRun("tests", ci, at, at)]
            checks.save()
        restage(pull)
        return pull

    def pull(self, number):
        return PullRequest.objects.get(repository=self.repository, number=number)


def assign(pull, handle):
    assignments.assign(pull.pk, actor=person("committer"), handle=handle)
    return pull


def hand_off(pull, note=""):
    reviews.mark_ready(pull.pk, actor=person("reviewer"), seen_head=pull.head, note=note)
    return pull


def review(pull, handle, verdict=Review.Verdict.APPROVE, body=""):
    reviews.review(pull.pk, actor=person(handle), verdict=verdict, seen_head=pull.head, body=body)
    return pull
