"""How a worker reaches a repository's code and its API."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from reviewhub.analysis.secrets import mask
from reviewhub.clients.github.errors import GitHubError, Rejected
from reviewhub.clients.github.transport import Transport
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.mirror import Mirror
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.jobs.kinds import JobFailed
from reviewhub.pulls.models import Repository


def has_credential() -> bool:
    return bool(settings.GITHUB_TOKEN)


def github(full_name: str) -> Transport:
    return Transport(settings.GITHUB_URL, settings.GITHUB_TOKEN)


def clone_url(full_name: str) -> str:
    return f"{settings.GITHUB_URL}/{full_name}.git"


def is_on_our_github(repository: Repository) -> bool:
    return repository.is_on_github and repository.location.startswith(f"{settings.GITHUB_URL}/")


def remote_of(repository: Repository) -> Remote:
    return Remote(repository.location, settings.GITHUB_TOKEN if is_on_our_github(repository) else "")


def mirror_of(repository: Repository) -> Mirror:
    return Mirror(settings.DATA_DIR / "mirrors" / f"{repository.pk}.git", remote_of(repository))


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
