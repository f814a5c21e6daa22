"""Finds what a route names, and only if the viewer may see it."""

from typing import Any

from ninja import Schema

from reviewhub.api.schemas import PullDetail
from reviewhub.pulls import queue
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow.refusals import Missing

Json = dict[str, Any]

PULLS = "/repos/{owner}/{name}/pulls"
PULL = PULLS + "/{int:number}"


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


def detail(pull_id: int, viewer: Viewer) -> Json:
    pulls = queue.with_people(
        PullRequest.objects.select_related("repository__roster", "revision__model_review")
    )
    return PullDetail.fields_for(pulls.get(pk=pull_id), viewer)
