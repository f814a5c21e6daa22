"""Keeps this machine's mirrors small. It is no job, since each worker has mirrors of its own."""

import logging
import shutil
import threading
import time

from django.db import connection

from reviewhub.git.command import GitError
from reviewhub.pipeline import access
from reviewhub.pipeline.pruning import horizon
from reviewhub.pulls.models import PullRequest, Repository, Revision

logger = logging.getLogger(__name__)

FIRST_AFTER_SECONDS = 5 * 60
EVERY_SECONDS = 24 * 60 * 60


def start() -> None:
    """Prunes daily, for as long as this process lives."""

    def repeat() -> None:
        time.sleep(FIRST_AFTER_SECONDS)
        while True:
            try:
                prune_mirrors()
            except Exception:
                logger.exception("The mirrors could not be pruned")
            finally:
                connection.close()
            time.sleep(EVERY_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()


def prune_mirrors() -> None:
    # The folders are listed first, so that none can belong to a repository that was added in between.
    folders = list(access.mirrors_folder().glob("*.git"))
    repositories = {str(each.pk): each for each in Repository.objects.all()}
    for folder in folders:
        if repository := repositories.get(folder.stem):
            _prune(repository)
        else:
            shutil.rmtree(folder, ignore_errors=True)


def _prune(repository: Repository) -> None:
    """One that is damaged holds up no other. The next job that needs it fetches it anew."""
    try:
        access.mirror_of(repository).prune(_obsolete_in(repository).__contains__)
    except GitError as error:
        logger.warning("The mirror of %s could not be pruned: %s", repository, error)


def _obsolete_in(repository: Repository) -> set[str]:
    """The numbers and the heads of pull requests that ended long ago."""
    ended = repository.pulls.exclude(state=PullRequest.State.OPEN).filter(closed_at__lt=horizon())
    revisions = Revision.objects.filter(pull__repository=repository).values_list("head", flat=True)
    heads = set(revisions.filter(pull__in=ended)) - set(revisions.exclude(pull__in=ended))
    # From a git source, each pass reads from these refs whether a pull request is still over.
    numbers = ended.values_list("number", flat=True) if repository.is_on_github else ()
    return {*map(str, numbers), *heads}
