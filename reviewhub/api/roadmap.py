"""A pull request against the task lists of its issues."""

from typing import Annotated

from ninja import Field, Path, Router, Schema

from reviewhub.analysis.roadmap.values import Alignment, Progress
from reviewhub.api.acting import ACTED, At, act
from reviewhub.api.auth import PersonRequest, ViewerRequest
from reviewhub.api.inputs import MaybeSeen
from reviewhub.api.lookups import PULL, Json, PullPath
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls.models import PullRequest
from reviewhub.pulls.outlines import load_outline
from reviewhub.pulls.roadmaps import alignment_of
from reviewhub.workflow.actions import roadmap_corrections

router = Router(tags=["roadmap"])

CORRECTION = PULL + "/roadmap/{int:issue}/items/{key}/correction"


class ItemPath(PullPath):
    issue: Annotated[int, Field(le=10**9)]
    key: str


class CorrectionIn(MaybeSeen):
    state: Progress
    note: str | None = None


class RoadmapItemOut(Schema):
    key: str = Field(description="Stays the same while its words do.")
    text: str
    depth: int = Field(description="How many items it is nested in.")
    state: Progress = Field(validation_alias="progress")
    is_inferred: bool
    evidence: list[str]
    paths: list[str]
    corrected_by: str
    note: str
    uncorrected: Progress | None = Field(description="What `state` would be without the correction.")


class PhaseOut(Schema):
    title: str
    completion: str
    done: int
    done_if_merged: int
    partly_done: int
    items: list[RoadmapItemOut]


class RoadmapOut(Schema):
    reference: str
    number: int | None = Field(description="Null for another repository's issue.")
    title: str
    url: str
    is_closed: bool
    is_closed_by_change: bool
    problem: str = Field(description="Why it could not be read.")
    remarks: list[str]
    phases: list[PhaseOut]


class StrayOut(Schema):
    issue: int
    key: str
    text: str
    by: str


class AlignmentOut(Schema):
    issues: list[RoadmapOut] = Field(validation_alias="roadmaps")
    stray_corrections: list[StrayOut] = Field(description="Their items are reworded or gone.")
    notes: list[str]


@router.get(PULL + "/roadmap", response={200: AlignmentOut} | READ_REFUSALS)
def get_roadmap(request: ViewerRequest, at: At) -> Alignment:
    pull = PullRequest.objects.select_related("repository").get(pk=at.pull_id(request.auth))
    return alignment_of(pull, load_outline(pull))


@router.post(CORRECTION, response=ACTED)
def correct_item(request: PersonRequest, at: Path[ItemPath], data: CorrectionIn) -> Json:
    said = {"progress": data.state, "note": data.note or "", "seen_head": data.head}
    return act(request, at, roadmap_corrections.correct, issue=at.issue, key=at.key, **said)


@router.delete(CORRECTION, response=ACTED)
def undo_item_correction(request: PersonRequest, at: Path[ItemPath]) -> Json:
    return act(request, at, roadmap_corrections.take_back, issue=at.issue, key=at.key)
