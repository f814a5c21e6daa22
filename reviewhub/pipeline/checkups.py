"""Asks GitHub what ReviewHub's credential may do in a repository, and stores the answer."""

from dataclasses import asdict

from django.utils import timezone

from reviewhub.analysis.secrets import mask
from reviewhub.clients.github import allowances
from reviewhub.clients.github.errors import GitHubError
from reviewhub.clients.github.rest import find_repository
from reviewhub.clients.github.transport import Transport
from reviewhub.pipeline import access
from reviewhub.pulls import work
from reviewhub.pulls.models import Checkup, Repository, SyncState

Trigger = Repository.CiTrigger


@work.CHECK_GITHUB.handles
def check_github(repository_id: int) -> None:
    repository = Repository.objects.filter(pk=repository_id).first()
    if repository and (checkup := checkup_of(repository)):
        checkup.save()


def checkup_of(repository: Repository) -> Checkup | None:
    """Not saved. Without a credential it asks only for the quota, of which there is little."""
    if SyncState.objects.filter(paused_until__gt=timezone.now()).exists():
        return Checkup.objects.filter(repository=repository).first()  # Calling on during a limit risks a ban.
    checkup = Checkup(repository=repository, at=timezone.now())
    try:
        transport = access.github(repository.full_name)
        checkup.quotas = list(map(asdict, allowances.quotas(transport)))
        if transport.has_token and all(quota["remaining"] for quota in checkup.quotas):
            found = find_repository(transport, repository.full_name, repository.github_id)
            checkup.unreadable = list(allowances.unreadable(transport, found.id, found.default_branch))
            checkup.unwritable = _unwritable(repository, transport, found.id)
    except GitHubError as error:
        checkup.error = mask(str(error))
    return checkup


def _unwritable(repository: Repository, transport: Transport, github_id: int) -> list[str]:
    needed = {
        "Pull requests": True,
        "Issues": True,
        "Checks": repository.status_report == Repository.StatusReport.CHECK,
        "Actions": repository.ci_trigger in (Trigger.DISPATCH, Trigger.RERUN, Trigger.APPROVE_RUN),
    }
    wanted = [name for name, is_needed in needed.items() if is_needed]
    if (granted := access.app_permissions(repository.full_name)) is None:
        return [] if allowances.may_triage(transport, github_id) else wanted
    return [name for name in wanted if granted.get(name.lower().replace(" ", "_")) != "write"]
