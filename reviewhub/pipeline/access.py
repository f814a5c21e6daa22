"""How a worker reaches a repository's code and its API."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from reviewers.models import Person
from reviewhub.accounts.site import Credential
from reviewhub.analysis.secrets import mask
from reviewhub.clients.github.app import App, AppRemote, NotInstalled
from reviewhub.clients.github.errors import GitHubError, Rejected
from reviewhub.clients.github.transport import Transport
from reviewhub.clients.github.users import find_account
from reviewhub.clients.github.values import Account
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.mirror import Mirror
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.jobs.kinds import JobFailed
from reviewhub.pipeline import personal_tokens
from reviewhub.pulls import readership
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions import accounts

logger = logging.getLogger(__name__)


def is_app() -> bool:
    return _own_credential().app is not None


def has_credential() -> bool:
    return any(_own_credential())


def github(full_name: str) -> Transport:
    """In ReviewHub's own name. With an App this may call GitHub, and fail as any request can."""
    token, app = _own_credential()
    if app is None:
        return Transport(settings.GITHUB_URL, token)
    try:
        return app.transport(full_name)
    except NotInstalled:
        # We would no longer notice if it became private.
        Repository.objects.filter(source=Repository.Source.GITHUB, full_name=full_name).update(
            is_public=False
        )
        raise


def own_account(full_name: str) -> Account:
    """The account that `github(full_name)` acts as."""
    token, app = _own_credential()
    return app.account(full_name) if app else _holder_of(settings.GITHUB_URL, token)


def app_permissions(full_name: str) -> Mapping[str, str] | None:
    """None with a token, which does not tell its permissions."""
    app = _own_credential().app
    return app.permissions(full_name) if app else None


def github_as(person: Person) -> Transport:
    """In a person's own name, or else `SignInAgain`. Not for use in a transaction: it may refresh."""
    return personal_tokens.transport_of(person)


def forget_token(github_id: int) -> None:
    """The account has withdrawn its consent."""
    for person in Person.objects.filter(github_id=github_id):
        accounts.disconnect_github(actor=person)


def forget_readers(repository: Repository) -> None:
    """Rights have changed on GitHub, so what we know of who can read it no longer counts."""
    repository.readers.all().delete()
    readership.request_due_checks()


def clone_url(full_name: str) -> str:
    return f"{settings.GITHUB_URL}/{full_name}.git"


def is_on_our_github(repository: Repository) -> bool:
    return repository.is_on_github and repository.location.startswith(f"{settings.GITHUB_URL}/")


def remote_of(repository: Repository) -> Remote:
    if not is_on_our_github(repository):
        return Remote(repository.location)
    token, app = _own_credential()
    if app:
        return AppRemote(repository.location, app=app, full_name=repository.full_name)
    return Remote(repository.location, token)


def mirrors_folder() -> Path:
    return settings.DATA_DIR / "mirrors"


def mirror_of(repository: Repository) -> Mirror:
    return Mirror(mirrors_folder() / f"{repository.pk}.git", remote_of(repository))


@contextmanager
def explained() -> Iterator[None]:
    """Give a job's foreseen failures a reason that a page can show."""
    try:
        yield
    except (Rejected, BadInput) as error:
        raise JobFailed(mask(str(error)), is_permanent=True) from error
    except (GitHubError, RemoteError) as error:
        raise JobFailed(mask(str(error))) from error
    except GitError as error:
        raise JobFailed(mask(f"git failed: {error}")) from error


@contextmanager
def working_on(repository: Repository) -> Iterator[Mirror]:
    """Like `explained`. A failure may come from a damaged mirror, and the next try then gets a new one."""
    with explained():
        mirror = mirror_of(repository)
        try:
            yield mirror
        except (GitError, JobFailed):
            check_mirror(mirror)
            raise


def check_mirror(mirror: Mirror) -> None:
    if mirror.discard_if_damaged():
        logger.warning("The mirror %s was damaged, and will be fetched anew", mirror.repo.path.name)
        raise JobFailed("The worker's copy of the code was damaged. It is being fetched anew.")


class _OwnCredential(NamedTuple):
    token: str
    app: App | None


def _own_credential() -> _OwnCredential:
    token, app_id, key = Credential.GITHUB.read()
    return _OwnCredential(token, _app_with(settings.GITHUB_URL, app_id, key) if app_id else None)


_app_with = cache(App)  # An App holds its tokens, so each process keeps one.


@cache
def _holder_of(site_url: str, token: str) -> Account:
    return find_account(Transport(site_url, token))
