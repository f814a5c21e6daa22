"""Acting on an issue. Each route answers with it, as it now is here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ninja import Field, Path, Router, Schema

from reviewhub.api.auth import PersonRequest
from reviewhub.api.issue_schemas import IssueDetail
from reviewhub.api.lookups import ISSUE, IssuePath, Json, issue_detail
from reviewhub.api.schemas import Refusal
from reviewhub.workflow.actions import issues

router = Router(tags=["issues"])

At = Path[IssuePath]
ACTED = {200: IssueDetail, frozenset({401, 403, 404, 409, 422}): Refusal}
post, delete = partial(router.post, response=ACTED), partial(router.delete, response=ACTED)
ESCALATION = ISSUE + "/escalations/{int:escalation}"


class IssueLabelIn(Schema):
    name: str


class AssigneeIn(Schema):
    handle: str


class OriginalIn(Schema):
    of: int = Field(ge=1, le=10**9, description="The number of the other issue.")
    note: str | None = None


class QuestionIn(Schema):
    question: str
    committer: str | None = Field(None, description="A handle. Give either this or `sig`.")
    sig: str | None = None


class AnswerIn(Schema):
    body: str


def _act(request: PersonRequest, at: IssuePath, action: Callable[..., object], **arguments: Any) -> Json:
    issue_id = at.issue_id(request.auth)
    action(issue_id, actor=request.auth, **arguments)
    return issue_detail(issue_id, request.auth)


@post(ISSUE + "/labels")
def label_issue(request: PersonRequest, at: At, data: IssueLabelIn) -> Json:
    return _act(request, at, issues.add_label, name=data.name)


@delete(ISSUE + "/labels/{path:label}")
def unlabel_issue(request: PersonRequest, at: At, label: str) -> Json:
    return _act(request, at, issues.remove_label, name=label)


@post(ISSUE + "/assignees")
def assign_issue(request: PersonRequest, at: At, data: AssigneeIn) -> Json:
    return _act(request, at, issues.assign, handle=data.handle)


@delete(ISSUE + "/assignees/{handle}")
def unassign_issue(request: PersonRequest, at: At, handle: str) -> Json:
    return _act(request, at, issues.unassign, handle=handle)


@post(ISSUE + "/escalations")
def escalate_issue(request: PersonRequest, at: At, data: QuestionIn) -> Json:
    to = {"committer": data.committer or "", "sig": data.sig or ""}
    return _act(request, at, issues.escalate, question=data.question, **to)


@post(ESCALATION + "/answer")
def answer_question_on_issue(request: PersonRequest, at: At, escalation: int, data: AnswerIn) -> Json:
    return _act(request, at, issues.answer, escalation_id=escalation, text=data.body)


@delete(ESCALATION)
def withdraw_question_on_issue(request: PersonRequest, at: At, escalation: int) -> Json:
    return _act(request, at, issues.withdraw, escalation_id=escalation)


@post(ISSUE + "/duplicate")
def close_issue_as_duplicate(request: PersonRequest, at: At, data: OriginalIn) -> Json:
    return _act(request, at, issues.close_as_duplicate, original=data.of, note=data.note or "")


@delete(ISSUE + "/duplicate")
def reopen_issue(request: PersonRequest, at: At) -> Json:
    return _act(request, at, issues.reopen)


@post(ISSUE + "/not-duplicates")
def tell_issues_apart(request: PersonRequest, at: At, data: OriginalIn) -> Json:
    """Neither is offered as the other's original again."""
    return _act(request, at, issues.tell_apart, original=data.of, note=data.note or "")


@delete(ISSUE + "/not-duplicates/{int:original}")
def untell_issues_apart(request: PersonRequest, at: At, original: int) -> Json:
    return _act(request, at, issues.untell_apart, original=original)


@post(ISSUE + "/writes/{int:write}/retry")
def retry_write_to_issue(request: PersonRequest, at: At, write: int) -> Json:
    return _act(request, at, issues.retry, delivery_id=write)
