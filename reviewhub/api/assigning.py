"""Finding a pull request to review, and sharing several out."""

from datetime import datetime

from ninja import Field, Path, Router, Schema

from reviewers.models import Person
from reviewhub.api import inputs, schemas
from reviewhub.api.auth import PersonRequest, ViewerRequest
from reviewhub.api.inbox import ItemOut
from reviewhub.api.inputs import Number
from reviewhub.api.lookups import PULLS, Json, RepositoryPath
from reviewhub.workflow import distribution, matches
from reviewhub.workflow.actions import distributions
from reviewhub.workflow.refusals import Unidentified

router = Router(tags=["assigning"])

_REFUSALS = {frozenset({401, 403, 404, 422}): schemas.Refusal}


class MatchOut(ItemOut):
    basis: matches.Basis = Field(description="`wait` means that nothing ties it to you.")
    reasons: list[str]
    is_final_look: bool
    added: int | None = Field(description="Lines. Null until the diff has been read.")
    removed: int | None
    waiting_since: datetime | None


class MatchesOut(Schema):
    items: list[MatchOut]
    warnings: list[str]


class SelectionIn(Schema):
    numbers: list[Number]


class ChoiceIn(inputs.Seen):
    number: Number
    handle: str


class ChoicesIn(Schema):
    rows: list[ChoiceIn] = Field(description="Those of a preview, changed or not.")


class AssignedOut(Schema):
    number: int
    handle: str


class RowOut(AssignedOut):
    head: str
    reasons: list[str]


class LeftOutOut(Schema):
    number: int = Field(validation_alias="pull.number")
    reason: str


class LoadOut(Schema):
    handle: str
    before: int
    after: int
    capacity: int | None
    obstacle: str | None = Field(description="Why they can be given nothing.")


class PreviewOut(Schema):
    rows: list[RowOut]
    left_out: list[LeftOutOut]
    loads: list[LoadOut]


class DistributedOut(Schema):
    assigned: list[AssignedOut]
    skipped: list[LeftOutOut]


@router.get("/find", response={200: MatchesOut} | _REFUSALS)
def find_me_a_pull_request(request: ViewerRequest) -> Json:
    """The five unclaimed pull requests that suit you best, wherever you have a role."""
    if not isinstance(request.auth, Person):
        raise Unidentified("This list is personal. Send your token as `Authorization: Bearer TOKEN`.")
    items = [_fields_of(match) for match in matches.find(request.auth)]
    return {"items": items, "warnings": list(matches.capacity_notes(request.auth))}


@router.post(PULLS + "/distribute/preview", response={200: PreviewOut} | _REFUSALS)
def preview_distribution(request: PersonRequest, at: Path[RepositoryPath], data: SelectionIn) -> Json:
    """A balanced assignment. It changes nothing."""
    plan = distribution.preview(at.repository(request.auth), data.numbers, actor=request.auth)
    rows = [
        RowOut(number=row.pull.number, head=row.pull.head, handle=str(row.person), reasons=row.reasons)
        for row in plan.rows
    ]
    loads = [
        LoadOut(
            handle=str(load.person),
            before=load.state.load,
            after=load.after,
            capacity=load.state.capacity,
            obstacle=load.state.obstacle,
        )
        for load in plan.loads
    ]
    return {"rows": rows, "left_out": plan.left_out, "loads": loads}


@router.post(PULLS + "/distribute", response={200: DistributedOut} | _REFUSALS)
def distribute(request: PersonRequest, at: Path[RepositoryPath], data: ChoicesIn) -> Json:
    """Apply exactly these rows. One that no longer holds is skipped, and the rest are still applied."""
    choices = [distributions.Choice(row.number, row.head, row.handle) for row in data.rows]
    outcome = distributions.distribute(at.repository(request.auth), actor=request.auth, choices=choices)
    assigned = [AssignedOut(number=pull.number, handle=str(person)) for pull, person in outcome.assigned]
    return {"assigned": assigned, "skipped": outcome.skipped}


def _fields_of(match: matches.Match) -> Json:
    pull = match.pull
    return ItemOut.fields_of(pull) | {
        "repository": pull.repository.full_name,
        "basis": match.basis,
        "reasons": match.reasons,
        "is_final_look": match.is_final_look,
        "added": pull.added,
        "removed": pull.removed,
        "waiting_since": pull.waiting_since,
    }
