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
    """Where GitHub gives no answer, the last one is left to lapse."""
    person = Person.objects.filter(pk=person_id).first()
    if person is None:
        return
    failure: GitHubError | None = None
    for repository in Repository.objects.private_on_github():
        try:
            _check(person, repository)
        except RateLimited as limit:
            earliest = timezone.now() + SHORTEST_PAUSE
            raise RunAgain(max(earliest, limit.until or earliest)) from limit
        except GitHubError as error:
            failure = error  # the other repositories may still answer
    if failure:
        with access.explained():
            raise failure


def check_at_sign_in(person: Person) -> None:
    """Someone is waiting, so after one failure the rest is left to the schedule."""
    with suppress(GitHubError):
        for repository in Repository.objects.private_on_github():
            _check(person, repository)


def _check(person: Person, repository: Repository) -> None:
    answer = {"checked_at": timezone.now(), "can_read": _can_read(person, repository)}
    ReadAccess.objects.update_or_create(person=person, repository=repository, defaults=answer)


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
