"""Asks GitHub which private repositories a person can read, so that no page has to."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from reviewers.models import Person
from reviewhub.clients.github import users
from reviewhub.clients.github.errors import GitHubError, RateLimited, Rejected
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access
from reviewhub.pulls import work
from reviewhub.pulls.models import ReadAccess, Repository

SHORTEST_PAUSE = timedelta(minutes=5)


@work.CHECK_READER.handles
def check_reader(person_id: int) -> None:
    with access.explained():
        try:
            for person in Person.objects.filter(pk=person_id):
                check(person)
        except RateLimited as limit:
            earliest = timezone.now() + SHORTEST_PAUSE
            raise RunAgain(max(earliest, limit.until or earliest)) from limit


def check(person: Person) -> None:
    """Where GitHub gives no answer, the last one is left to lapse."""
    failure: GitHubError | None = None
    for repository in Repository.objects.private_on_github():
        try:
            answer = {"checked_at": timezone.now(), "can_read": _can_read(person, repository)}
        except RateLimited:
            raise
        except GitHubError as error:
            failure = error  # the other repositories may still answer
        else:
            ReadAccess.objects.update_or_create(person=person, repository=repository, defaults=answer)
    if failure:
        raise failure


def _can_read(person: Person, repository: Repository) -> bool:
    if not (person.github_id and repository.github_id and access.is_on_our_github(repository)):
        return False
    with suppress(Rejected):
        if users.sees_repository(access.github_as(person), repository.github_id):
            return True
    # Their token may be missing, lack the scope, or be barred by the organisation.
    if person.handle and access.has_credential():
        with suppress(Rejected):
            ours = access.github(repository.full_name)
            return users.may_read(ours, repository.github_id, person.github_id, person.handle)
    return False
