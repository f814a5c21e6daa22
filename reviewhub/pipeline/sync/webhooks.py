"""What each of GitHub's webhooks leads to. They come in any order, twice or never, so they are only hints."""

from typing import Annotated

from django.db.models import QuerySet
from pydantic import AliasChoices, AliasPath, BaseModel, Field, StrictInt

from reviewhub.pipeline import access
from reviewhub.pulls import hints, work
from reviewhub.pulls.models import Repository

Id = Annotated[StrictInt, Field(gt=0, lt=2**63)]
Number = Annotated[StrictInt, Field(gt=0, lt=2**31)]
Name = Annotated[str, Field(pattern=r"^[^\x00]*$")]

_OF_PULLS = {
    "issue_comment",
    "pull_request",
    "pull_request_review",
    "pull_request_review_comment",
    "pull_request_review_thread",
}
_OF_CHECKS = {"check_run", "check_suite", "status", "workflow_run"}
_OF_RIGHTS = {"member", "membership", "organization", "team", "team_add"}
_OF_INSTALLATIONS = {"installation", "installation_repositories"}
_OF_REPOSITORIES = {"label", "public", "push", "repository"}
EVENTS = (
    _OF_PULLS
    | _OF_CHECKS
    | _OF_RIGHTS
    | _OF_INSTALLATIONS
    | _OF_REPOSITORIES
    | {"github_app_authorization", "issues"}
)


def _at(*paths: str) -> AliasChoices:
    return AliasChoices(*(AliasPath(*path.split(".")) for path in paths))


class Payload(BaseModel):
    """The little that we take from one: which thing it is about."""

    action: str = ""
    repository_id: Id | None = Field(None, validation_alias=_at("repository.id"))
    sender_id: Id | None = Field(None, validation_alias=_at("sender.id"))
    owner: Name = Field("", validation_alias=_at("installation.account.login", "organization.login"))
    number: Number | None = Field(None, validation_alias=_at("pull_request.number", "issue.number"))
    pull: object = Field(None, validation_alias=_at("pull_request", "issue.pull_request"))
    # Not their lists of pull requests, which are empty for a fork's.
    commit: Name = Field(
        "", validation_alias=_at("check_run.head_sha", "check_suite.head_sha", "workflow_run.head_sha", "sha")
    )
    ref: Name = ""


def receive(event: str, payload: Payload) -> None:
    if event == "github_app_authorization":
        if payload.sender_id:
            access.forget_token(payload.sender_id)
        return
    for repository in _concerned(event, payload):
        _note(repository, event, payload)


def _note(repository: Repository, event: str, payload: Payload) -> None:
    if event in _OF_PULLS and payload.number and payload.pull is not None:
        hints.refresh_pulls(repository, [payload.number])
    elif event in ("issues", "issue_comment") and payload.number:
        hints.refresh_issues(repository, [payload.number])
    elif event in _OF_CHECKS:
        _note_checks(repository, payload.commit)
    elif event in _OF_RIGHTS:
        access.forget_readers(repository)
    elif event in _OF_INSTALLATIONS:
        work.request_sync(repository)  # which finds out whether we may read it
    elif event == "push":
        _note_push(repository, payload.ref)
    elif event in _OF_REPOSITORIES:
        _note_settings(repository, event, payload.action)


def _concerned(event: str, payload: Payload) -> QuerySet[Repository]:
    ours = Repository.objects.filter(source=Repository.Source.GITHUB)
    if payload.repository_id:
        return ours.filter(github_id=payload.repository_id)
    if payload.owner and event in _OF_RIGHTS | _OF_INSTALLATIONS:
        return ours.filter(full_name__istartswith=f"{payload.owner}/")
    return ours.none()


def _note_checks(repository: Repository, commit: str) -> None:
    hints.refresh_checks(
        repository, repository.pulls.open().filter(head=commit).values_list("number", flat=True)
    )
    if repository.base_branches.filter(name=repository.default_branch, tip=commit).exists():
        hints.refresh_default_branch_checks(repository)


def _note_push(repository: Repository, ref: str) -> None:
    """A base branch holds the standards and CODEOWNERS. A pull request's own push has its own webhook."""
    branch = ref.removeprefix("refs/heads/")
    if branch == repository.default_branch or repository.pulls.open().filter(base_branch=branch).exists():
        work.request_history(repository)


def _note_settings(repository: Repository, event: str, action: str) -> None:
    if event == "repository" and action in ("privatized", "deleted"):
        # This cannot wait for a rate limit. If the webhook is an old one, the refresh undoes it.
        Repository.objects.filter(pk=repository.pk).update(is_public=False)
    if event == "repository" and action in ("privatized", "deleted", "transferred"):
        access.forget_readers(repository)
    hints.refresh_repository(repository)
