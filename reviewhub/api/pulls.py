"""Reading pull requests."""

from typing import Annotated

from django.db.models import QuerySet
from ninja import Path, Router
from pydantic import Field

from reviewhub.api import parts, schemas
from reviewhub.api.auth import ViewerRequest
from reviewhub.api.inputs import Limit, Offset
from reviewhub.api.lookups import PULL, PULLS, Json, PullPath, RepositoryPath, detail
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls import queue
from reviewhub.pulls.models import Comparison, Event, PullRequest, Revision
from reviewhub.pulls.search import Search
from reviewhub.workflow.refusals import Missing

router = Router(tags=["pull requests"])


@router.get(PULLS, response={200: schemas.PullList} | READ_REFUSALS)
def list_pulls(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    q: str = "",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """Open pull requests unless `q` says otherwise, longest wait first."""
    pulls = PullRequest.objects.filter(repository=at.repository(request.auth))
    found = queue.sorted_by(Search(q, request.auth).apply(pulls), queue.Sort.WAIT)
    page = queue.with_turns(found)[offset : offset + limit]
    return {"count": found.count(), "items": [schemas.PullOut.fields_of(pull) for pull in page]}


@router.get(PULL, response={200: schemas.PullDetail} | READ_REFUSALS)
def get_pull(request: ViewerRequest, at: Path[PullPath]) -> Json:
    return detail(at.pull_id(request.auth), request.auth)


@router.get(PULL + "/events", response={200: list[parts.ActivityOut]} | READ_REFUSALS)
def list_events(request: ViewerRequest, at: Path[PullPath]) -> QuerySet[Event]:
    """All that has happened to it, oldest first."""
    return Event.objects.filter(pull=at.pull_id(request.auth)).select_related("actor", "person", "review")


@router.get(PULL + "/changes", response={200: parts.ChangesOut} | READ_REFUSALS)
def get_changes(
    request: ViewerRequest, at: Path[PullPath], since: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{40,64}$")]
) -> Comparison:
    """The author's edits since an older head that somebody reviewed, without what a rebase brought in."""
    current = Revision.objects.current().filter(pull=at.pull_id(request.auth))
    if comparison := Comparison.objects.filter(revision__in=current, since_head=since.lower()).first():
        return comparison
    raise Missing("That is not the head of anyone's latest review, or it has yet to be compared.")
