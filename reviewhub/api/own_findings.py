"""Findings that reviewers write. Each route answers with the pull request, whose report holds them."""

from ninja import Field, Router

from reviewhub.analysis.report import Severity
from reviewhub.api.acting import ACTED, FINDING, At, act
from reviewhub.api.auth import PersonRequest
from reviewhub.api.inputs import Seen
from reviewhub.api.lookups import PULL, Json
from reviewhub.workflow.actions import own_findings

router = Router(tags=["actions"])


class FindingChangesIn(Seen):
    severity: Severity | None = None
    title: str | None = None
    what: str | None = None
    why: str | None = None
    how: str | None = None
    path: str | None = Field(None, description="Without one, a new finding is about the whole change.")
    line: int | None = Field(None, ge=1, description="A line of the head that the diff shows.")
    end_line: int | None = Field(None, ge=1, description="Left out, it is `line`.")

    def given(self) -> Json:
        fields = self.model_dump(exclude={"head"}, exclude_none=True)
        return ({"end_line": None} if self.line else {}) | fields


class FindingIn(FindingChangesIn):
    severity: Severity
    title: str
    what: str


@router.post(PULL + "/findings", response=ACTED)
def add_finding(request: PersonRequest, at: At, data: FindingIn) -> Json:
    return act(request, at, own_findings.add, seen_head=data.head, draft=own_findings.Draft(**data.given()))


@router.patch(FINDING, response=ACTED)
def edit_finding(request: PersonRequest, at: At, fingerprint: str, data: FindingChangesIn) -> Json:
    """For its writer. What is left out stays as it is."""
    return act(request, at, own_findings.edit, fingerprint=fingerprint, seen_head=data.head, **data.given())


@router.delete(FINDING, response=ACTED)
def withdraw_finding(request: PersonRequest, at: At, fingerprint: str) -> Json:
    """For its writer."""
    return act(request, at, own_findings.withdraw, fingerprint=fingerprint)


@router.post(FINDING + "/fixed", response=ACTED)
def mark_fixed(request: PersonRequest, at: At, fingerprint: str, data: Seen) -> Json:
    """For one that a reviewer wrote or confirmed."""
    return act(request, at, own_findings.mark_fixed, fingerprint=fingerprint, seen_head=data.head)


@router.delete(FINDING + "/fixed", response=ACTED)
def mark_not_fixed(request: PersonRequest, at: At, fingerprint: str) -> Json:
    return act(request, at, own_findings.mark_fixed, fingerprint=fingerprint, is_fixed=False)
