"""Groups of related pull requests, and the decisions on duplicates."""

from typing import Annotated

from ninja import Field, Path, Router, Schema

from reviewhub.api import inputs
from reviewhub.api.acting import ACTED, At
from reviewhub.api.auth import PersonRequest, ViewerRequest
from reviewhub.api.inputs import Number, Offset
from reviewhub.api.lookups import PULL, Json, RepositoryPath, detail
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls import related_groups
from reviewhub.pulls.models import Relation, Stage
from reviewhub.workflow.actions import duplicates
from reviewhub.workflow.refusals import Invalid

router = Router(tags=["related pull requests"])


class MemberOut(Schema):
    number: int
    title: str
    head: str
    stage: Stage


class PairOut(Schema):
    first: int = Field(alias="first.number", description="In `breaks`, the one that removes something.")
    second: int = Field(alias="second.number")
    evidence: list[str]
    paths: list[str]


class GroupOut(Schema):
    kind: Relation.Kind
    pulls: list[MemberOut]
    pair_count: int
    pairs: list[PairOut] = Field(alias="relations", description="The first ten.")


class GroupList(Schema):
    count: int
    items: list[GroupOut]
    not_compared: int = Field(description="Open pull requests that wait to be compared, or could not be.")


class ClosingIn(inputs.MaybeSeen):
    number: Number


class KeepIn(inputs.MaybeSeen):
    close: list[ClosingIn]
    note: str | None = None


class ApartIn(Schema):
    numbers: list[Number]
    note: str | None = None


@router.get("/repos/{owner}/{name}/related", response={200: GroupList} | READ_REFUSALS)
def list_groups(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    kind: Relation.Kind = Relation.Kind.DUPLICATE,
    limit: Annotated[int, Field(ge=0, le=100)] = 50,
    offset: Offset = 0,
) -> Json:
    """The largest group first."""
    repository = at.repository(request.auth)
    clusters, coverage = related_groups.clusters_of(repository, kind), related_groups.coverage(repository)
    return {
        "count": len(clusters),
        "items": related_groups.load(repository, kind, clusters[offset : offset + limit]),
        "not_compared": coverage.waiting + coverage.failed,
    }


@router.post(PULL + "/keep", response=ACTED)
def keep(request: PersonRequest, at: At, data: KeepIn) -> Json:
    """Keep this one, and close all the others as its duplicates, or none."""
    pull_id, seen = at.pull_id(request.auth), {each.number: each.head for each in data.close}
    if at.number in seen:
        raise Invalid(f"#{at.number} cannot be both kept and closed.")
    seen[at.number] = data.head
    duplicates.keep(
        at.repository(request.auth), actor=request.auth, kept=at.number, seen=seen, note=data.note or ""
    )
    return detail(pull_id, request.auth)


@router.post(PULL + "/not-duplicates", response=ACTED)
def tell_apart(request: PersonRequest, at: At, data: ApartIn) -> Json:
    """Say for good that this one is a duplicate of none of these."""
    pull_id, pairs = at.pull_id(request.auth), [(at.number, other) for other in data.numbers]
    duplicates.tell_apart(at.repository(request.auth), actor=request.auth, pairs=pairs, note=data.note or "")
    return detail(pull_id, request.auth)


@router.delete(PULL + "/not-duplicates/{int:other}", response=ACTED)
def take_back(request: PersonRequest, at: At, other: Number) -> Json:
    pull_id = at.pull_id(request.auth)
    duplicates.take_back(at.repository(request.auth), actor=request.auth, pairs=[(at.number, other)])
    return detail(pull_id, request.auth)
