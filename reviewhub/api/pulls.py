from typing import Annotated, Any

from ninja import Router
from pydantic import Field

from reviewhub.api import schemas
from reviewhub.api.auth import PersonRequest, ViewerRequest
from reviewhub.pulls import queue
from reviewhub.pulls.models import PullRequest, Repository, Review
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.search import Search
from reviewhub.workflow.actions import assignments, findings, reviews
from reviewhub.workflow.refusals import Missing

Json = dict[str, Any]

router = Router(tags=["pull requests"])

_PULLS = "/repos/{owner}/{name}/pulls"
_PULL = _PULLS + "/{int:number}"
_READ_REFUSALS = {frozenset({401, 404, 422}): schemas.Refusal}
_ACTED = {200: schemas.PullDetail, frozenset({401, 403, 404, 409, 422}): schemas.Refusal}


@router.get(_PULLS, response={200: schemas.PullList} | _READ_REFUSALS)
def list_pulls(
    request: ViewerRequest,
    owner: str,
    name: str,
    q: str = "",
    limit: Annotated[int, Field(ge=0, le=1000)] = 50,
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
) -> Json:
    """Open pull requests unless `q` says otherwise, longest wait first."""
    pulls = PullRequest.objects.filter(repository=_repository(request.auth, owner, name))
    found = queue.sorted_by(Search(q, request.auth).apply(pulls), queue.Sort.WAIT)
    page = queue.with_turns(found)[offset : offset + limit]
    return {"count": found.count(), "items": [schemas.PullOut.fields_of(pull) for pull in page]}


@router.get(_PULL, response={200: schemas.PullDetail} | _READ_REFUSALS)
def get_pull(request: ViewerRequest, owner: str, name: str, number: int) -> Json:
    return _detail(_pull_id(request.auth, owner, name, number))


@router.post(_PULL + "/reviewers", response=_ACTED)
def assign(request: PersonRequest, owner: str, name: str, number: int, data: schemas.AssignIn) -> Json:
    pull_id = _pull_id(request.auth, owner, name, number)
    assignments.assign(pull_id, actor=request.auth, handle=data.handle, seen_head=data.head)
    return _detail(pull_id)


@router.delete(_PULL + "/reviewers/{handle}", response=_ACTED)
def unassign(request: PersonRequest, owner: str, name: str, number: int, handle: str) -> Json:
    pull_id = _pull_id(request.auth, owner, name, number)
    assignments.unassign(pull_id, actor=request.auth, handle=handle)
    return _detail(pull_id)


@router.post(_PULL + "/reviews", response=_ACTED)
def review(request: PersonRequest, owner: str, name: str, number: int, data: schemas.ReviewIn) -> Json:
    """A committer's `approve` is the final approval."""
    pull_id = _pull_id(request.auth, owner, name, number)
    verdict = Review.Verdict(data.verdict)
    reviews.review(pull_id, actor=request.auth, verdict=verdict, seen_head=data.head, body=data.body or "")
    return _detail(pull_id)


@router.post(_PULL + "/ready", response=_ACTED)
def mark_ready(request: PersonRequest, owner: str, name: str, number: int, data: schemas.ReadyIn) -> Json:
    """The hand-off to a committer, whoever gives it."""
    pull_id = _pull_id(request.auth, owner, name, number)
    reviews.mark_ready(pull_id, actor=request.auth, seen_head=data.head, note=data.note or "")
    return _detail(pull_id)


@router.post(_PULL + "/replies", response=_ACTED)
def reply(request: PersonRequest, owner: str, name: str, number: int, data: schemas.ReplyIn) -> Json:
    """The author's answer to their reviewers."""
    pull_id = _pull_id(request.auth, owner, name, number)
    reviews.comment(pull_id, actor=request.auth, body=data.body, seen_head=data.head)
    return _detail(pull_id)


@router.post(_PULL + "/findings/{fingerprint}/dismiss", response=_ACTED)
def dismiss(
    request: PersonRequest, owner: str, name: str, number: int, fingerprint: str, data: schemas.DismissIn
) -> Json:
    pull_id = _pull_id(request.auth, owner, name, number)
    findings.dismiss(
        pull_id, actor=request.auth, fingerprint=fingerprint, reason=data.reason, seen_head=data.head
    )
    return _detail(pull_id)


@router.post(_PULL + "/findings/{fingerprint}/restore", response=_ACTED)
def restore(request: PersonRequest, owner: str, name: str, number: int, fingerprint: str) -> Json:
    pull_id = _pull_id(request.auth, owner, name, number)
    findings.restore(pull_id, actor=request.auth, fingerprint=fingerprint)
    return _detail(pull_id)


def _repository(viewer: Viewer, owner: str, name: str) -> Repository:
    if repository := Repository.objects.visible_to(viewer).named(f"{owner}/{name}"):
        return repository
    raise Missing(f"There is no repository {owner}/{name}, or it is private and needs a member's token.")


def _pull_id(viewer: Viewer, owner: str, name: str, number: int) -> int:
    repository = _repository(viewer, owner, name)
    if pull_id := repository.pulls.filter(number=number).values_list("pk", flat=True).first():
        return pull_id
    raise Missing(f"{repository} has no pull request {number}.")


def _detail(pull_id: int) -> Json:
    return schemas.PullDetail.fields_of(queue.with_people(PullRequest.objects.all()).get(pk=pull_id))
