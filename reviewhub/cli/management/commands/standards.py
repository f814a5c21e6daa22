from dataclasses import replace
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from reviewhub.analysis.replay import MergedChange
from reviewhub.analysis.standards import FILE_NAME, Choice, standards_from
from reviewhub.cli.base import ReviewHubCommand, choose_repository
from reviewhub.cli.standards import command, trial
from reviewhub.cli.streams import tell
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.git.remote import RemoteError
from reviewhub.git.repo import Repo
from reviewhub.pipeline import access
from reviewhub.pulls.analyses import description_of
from reviewhub.pulls.models import Origin, PullRequest, Repository
from reviewhub.workflow.actions import standards


class Command(ReviewHubCommand):
    """The actions that need the database. `reviewhub.cli.standards` does the others."""

    help = command.HELP

    def add_arguments(self, parser: CommandParser) -> None:
        command.add_arguments(parser)

    def handle(self, *, action: str, choice: str, repo: str | None = None, **options: Any) -> None:
        repository = choose_repository(repo, option="--repo")
        if action == "set":
            chosen = None if choice == "auto" else Choice.read(choice, settings.LIMITS)
            standards.choose(repository, actor=Origin.COMMAND, choice=chosen)
            source = chosen or f"its own `{FILE_NAME}`, or else the default pack"
            self.stdout.write(f"{repository} is reviewed by {source}.")
        else:
            _try(
                repository, choice, last=options["last"], form=options["format"], examples=options["examples"]
            )


def _try(repository: Repository, choice: str, *, last: int, form: str, examples: int) -> None:
    draft = standards_from(choice, settings.LIMITS)
    repo, branch = _fetched(repository), repository.default_branch
    changes = _described(trial.last_changes(repo, branch, last), repository)
    trial.show(repo, branch, changes, draft, settings.LIMITS, form=form, examples=examples)


def _fetched(repository: Repository) -> Repo:
    if not repository.default_branch:
        raise BadInput(f"{repository} has not been read yet. Run `reviewhub sync --wait` first.")
    mirror = access.mirror_of(repository)
    tell(f"Fetching {repository}.")
    try:
        mirror.fetch()
    except (RemoteError, GitError) as error:
        if not mirror.tip_of(repository.default_branch):
            raise BadInput(str(error)) from error
        tell(f"{error} Going on with what was fetched before.")
    return mirror.repo


def _described(changes: list[MergedChange], repository: Repository) -> list[MergedChange]:
    """With the titles and descriptions of those whose pull requests are stored."""
    merged = repository.pulls.filter(state=PullRequest.State.MERGED)
    descriptions = {pull.merge_commit: description_of(pull) for pull in merged}
    return [replace(change, description=descriptions.get(change.commit.id)) for change in changes]
