"""Finds what a route names, and only if the viewer may see it."""

from typing import Any

from ninja import Schema

from reviewhub.api.issue_schemas import IssueDetail
from reviewhub.api.schemas import PullDetail
from reviewhub.pulls import issue_queue, queue
from reviewhub.pulls.models import Issue, PullRequest, Repository
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow.refusals import Missing

Json = dict[str, Any]

PULLS = "/repos/{owner}/{name}/pulls"
PULL = PULLS + "/{int:number}"
ISSUES = "/repos/{owner}/{name}/issues"
ISSUE = ISSUES + "/{int:number}"


class RepositoryPath(Schema):
    owner: str
    name: str

    def repository(self, viewer: Viewer) -> Repository:
        full_name = f"{self.owner}/{self.name}"
        if repository := Repository.objects.visible_to(viewer).named(full_name):
            return repository
        raise Missing(f"There is no repository {full_name}, or it is private and needs a member's token.")


class PullPath(RepositoryPath):
    number: int

    def pull_id(self, viewer: Viewer) -> int:
        repository = self.repository(viewer)
        if pull_id := repository.pulls.filter(number=self.number).values_list("pk", flat=True).first():
            return pull_id
        raise Missing(f"{repository} has no pull request {self.number}.")


class IssuePath(RepositoryPath):
    number: int

    def issue_id(self, viewer: Viewer) -> int:
        repository = self.repository(viewer)
        issues = Issue.objects.present().filter(repository=repository, number=self.number)
        if issue_id := issues.values_list("pk", flat=True).first():
            return issue_id
        raise Missing(f"{repository} has no issue {self.number}, or it has not been read.")


def issue_detail(issue_id: int, viewer: Viewer) -> Json:
    issues = issue_queue.with_advice(Issue.objects.select_related("repository__roster"))
    return IssueDetail.fields_for(issues.get(pk=issue_id), viewer)


def detail(pull_id: int, viewer: Viewer) -> Json:
    pulls = queue.with_people(
        PullRequest.objects.select_related("repository__roster", "revision__model_review")
    )
    return PullDetail.fields_for(pulls.get(pk=pull_id), viewer)
