"""Deletes the rows of a repository that an admin has removed, a few at a time."""

from django.db import transaction

from reviewers.models import Roster
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository

BATCH = 50


@work.DELETE_REPOSITORY.handles
def delete_repository(repository_id: int) -> None:
    if (repository := Repository._base_manager.filter(pk=repository_id).first()) is None:
        return
    work.cancel_all(repository)
    for rows in (repository.pulls, repository.issues):
        if batch := list(rows.values_list("pk", flat=True)[:BATCH]):
            rows.filter(pk__in=batch).delete()
            raise RunAgain
    with transaction.atomic():
        repository.delete()
        # Nobody else shares it, and the next repository to be added would take it over with all its members.
        Roster.objects.filter(pk=repository.roster_id).delete()
