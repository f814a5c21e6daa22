"""Whose right to read private repositories must be asked of GitHub. `pipeline.readers` asks."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository

# Far longer than a session lasts. Whoever comes back later is checked as they sign in.
REMEMBERED_FOR = timedelta(days=90)


def request_check(person: Person) -> None:
    if person.github_id and Repository.objects.private_on_github().exists():
        _enqueue(person.pk)


def request_due_checks() -> None:
    """For everyone who can come in, and whose answer about some repository is old or missing."""
    can_come_in = Q(last_login__gt=timezone.now() - REMEMBERED_FOR) | Q(api_tokens__isnull=False)
    people = Person.objects.filter(can_come_in, is_admin=False).exclude(github_id=None)
    due: set[int] = set()
    for repository in Repository.objects.private_on_github():
        answered = repository.readers.fresh().values("person")
        due.update(people.exclude(pk__in=answered).values_list("pk", flat=True))
    for person_id in sorted(due):
        _enqueue(person_id)


def _enqueue(person_id: int) -> None:
    # As a group, these take one worker at most.
    work.CHECK_READER.enqueue(person_id, group="readers")
