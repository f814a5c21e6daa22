"""What became of findings, and switching a rule off."""

from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from ninja import Path, Router, Schema
from pydantic import Field

from reviewhub.analysis.report import FindingSource
from reviewhub.api import schemas
from reviewhub.api.auth import PersonRequest, ViewerRequest
from reviewhub.api.inputs import Limit, Offset
from reviewhub.api.lookups import Json, RepositoryPath
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.insights.rule_health import Result, outcomes_of, with_details
from reviewhub.pulls.models import Fate, SwitchedOffRule
from reviewhub.workflow.actions import rule_switches

router = Router(tags=["insights"])

SWITCHES = "/repos/{owner}/{name}/rules/switches"


class OutcomeOut(Schema):
    number: int = Field(alias="pull.number")
    fingerprint: str
    rule: str
    source: FindingSource
    title: str
    fate: Fate
    at: datetime
    reason: str | None = Field(None, alias="dismissal.reason", description="Why it was dismissed.")


class OutcomeList(Schema):
    count: int
    items: list[OutcomeOut]


class SwitchIn(Schema):
    rule: str
    is_on: bool


class SwitchOut(Schema):
    rule: str
    by: str = Field(alias="by.handle")
    at: datetime


@router.get("/repos/{owner}/{name}/insights/rules/findings", response={200: OutcomeList} | READ_REFUSALS)
def list_outcomes(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    rule: Annotated[str, Field(pattern=r"^[^\x00]*$")] = "",
    source: FindingSource | None = None,
    result: Result | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """Each finding once for its pull request, with what became of it. The latest first."""
    found = outcomes_of(at.repository(request.auth), rule=rule, source=source or "", result=result)
    return {"count": found.count(), "items": with_details(found[offset : offset + limit])}


@router.get(SWITCHES, response={200: list[SwitchOut]} | READ_REFUSALS)
def list_switches(request: ViewerRequest, at: Path[RepositoryPath]) -> QuerySet[SwitchedOffRule]:
    """The rules that an admin has switched off here."""
    return at.repository(request.auth).switched_off_rules.select_related("by")


@router.post(SWITCHES, response={200: list[SwitchOut], frozenset({401, 403, 404, 422}): schemas.Refusal})
def switch_rule(
    request: PersonRequest, at: Path[RepositoryPath], body: SwitchIn
) -> QuerySet[SwitchedOffRule]:
    """Switch a rule off whatever the standards say, or take that back. Only for admins."""
    repository = at.repository(request.auth)
    switch = rule_switches.switch_on if body.is_on else rule_switches.switch_off
    switch(repository, actor=request.auth, rule=body.rule)
    return repository.switched_off_rules.select_related("by")
