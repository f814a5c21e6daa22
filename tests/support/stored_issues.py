"""Issues as reading and advice leave them, for tests of pages."""

from datetime import timedelta

from django.utils import timezone

from reviewhub.pulls.models import IssueSync, Repository
from tests.support.stored import StoredRepository, person


class StoredIssues(StoredRepository):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        IssueSync.objects.update_or_create(
            repository=self.repository, defaults={"finished_at": timezone.now()}
        )

    def allow_writes(self):
        Repository.objects.update(writes_since=timezone.now() - timedelta(minutes=1))

    def label(self, name):
        return self.repository.labels.get_or_create(name=name)[0]

    def report(self, number, *, by="author", labels=("bug",), assignees=(), **columns):
        """A higher number is newer."""
        at = timezone.now() - timedelta(days=30) + timedelta(minutes=number)
        usual = {"title": f"Problem {number}", "created_at": at, "updated_at": at, "advised_at": at}
        issue = self.repository.issues.create(number=number, author=person(by), **usual | columns)
        issue.labels.set(map(self.label, labels))
        issue.assignees.set(map(person, assignees))
        return issue

    def advise(self, issue, *, labels=(), people=(), areas=(), originals=()):
        for name in labels:
            issue.suggested_labels.create(label=self.label(name), reason=f"Issues like it have {name}.")
        for handle in people:
            issue.suggested_people.create(person=person(handle), reason=f"{handle} knows the code.")
        for slug in areas:
            issue.areas.create(area=self.repository.roster.areas.get(slug=slug), reason="Its title names it.")
        for original in originals:
            issue.likely_originals.create(original=original, reason="Both end in the same traceback.")
        return issue

    def link(self, issue, number, *, closes=True, **columns):
        pull = self.open(number, **columns)
        pull.issue_links.create(number=issue.number, issue=issue, closes=closes, position=0)
        return pull
