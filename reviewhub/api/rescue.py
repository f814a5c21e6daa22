"""The rescue list."""

from datetime import datetime
from typing import Literal

from ninja import Path, Router, Schema
from pydantic import Field

from reviewhub.api import schemas
from reviewhub.api.auth import ViewerRequest
from reviewhub.api.inputs import Limit, Offset
from reviewhub.api.lookups import Json, RepositoryPath
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.insights import rescue
from reviewhub.insights.scope import Scope
from reviewhub.pulls import queue
from reviewhub.pulls.promises import Promise

router = Router(tags=["insights"])


class BrokenOut(Schema):
    promise: Promise
    reason: str


class RescueOut(schemas.PullOut):
    promises: list[BrokenOut]
    owed_since: datetime | None = Field(description="When the project's longest turn began.")
    closes_at: datetime | None = Field(description="When a stale bot would close it, if that is near.")


class RescueList(Schema):
    count: int
    items: list[RescueOut]


@router.get("/repos/{owner}/{name}/insights/promises/rescue", response={200: RescueList} | READ_REFUSALS)
def list_rescues(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    promise: Literal["stale", "expedite", "question", "approved", "overdue"] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """The pull requests that the project is letting down, the most pressing first."""
    scope = Scope(at.repository(request.auth), request.auth)
    found = rescue.listed(scope, Promise(promise) if promise else None)
    page = rescue.rescues(scope, queue.with_turns(found)[offset : offset + limit])
    return {"count": found.count(), "items": [_item(each) for each in page]}


def _item(each: rescue.Rescue) -> Json:
    return schemas.PullOut.fields_of(each.pull) | {
        "promises": [{"promise": promise, "reason": reason} for promise, reason in each.reasons],
        "owed_since": each.pull.owed_since,
        "closes_at": each.closes_at,
    }
