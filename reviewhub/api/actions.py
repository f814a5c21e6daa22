"""Acting on a pull request. Each route answers with it, its stage already up to date."""

from functools import partial

from ninja import Router

from reviewhub.api import inputs
from reviewhub.api.acting import ACTED, FINDING, At, act
from reviewhub.api.auth import PersonRequest
from reviewhub.api.lookups import PULL, Json
from reviewhub.pulls.models import Review
from reviewhub.workflow.actions import (
    area_corrections,
    assignments,
    attention,
    deliveries,
    escalations,
    findings,
    labels,
    reviews,
    triage,
)

router = Router(tags=["actions"])

post, delete = partial(router.post, response=ACTED), partial(router.delete, response=ACTED)
ESCALATION = PULL + "/escalations/{int:escalation}"


# Who reviews


@post(PULL + "/reviewers")
def assign(request: PersonRequest, at: At, data: inputs.AssignIn) -> Json:
    return act(request, at, assignments.assign, handle=data.handle, seen_head=data.head)


@delete(PULL + "/reviewers/{handle}")
def unassign(request: PersonRequest, at: At, handle: str) -> Json:
    return act(request, at, assignments.unassign, handle=handle)


@post(PULL + "/claim")
def claim(request: PersonRequest, at: At) -> Json:
    """Refused with 409 if somebody else has claimed it."""
    return act(request, at, assignments.claim)


@delete(PULL + "/claim")
def release(request: PersonRequest, at: At) -> Json:
    return act(request, at, assignments.release)


# Reviewing


def _reviewed(data: inputs.Reviewing) -> Json:
    return {"seen_head": data.head, "findings": data.findings or ()}


@post(PULL + "/reviews")
def review(request: PersonRequest, at: At, data: inputs.ReviewIn) -> Json:
    """A committer's `approve` is the final approval."""
    verdict = Review.Verdict(data.verdict)
    return act(request, at, reviews.review, verdict=verdict, body=data.body or "", **_reviewed(data))


@post(PULL + "/ready")
def mark_ready(request: PersonRequest, at: At, data: inputs.ReadyIn) -> Json:
    """The hand-off to a committer, whoever gives it."""
    return act(request, at, reviews.mark_ready, note=data.note or "", **_reviewed(data))


@post(PULL + "/comments")
def comment(request: PersonRequest, at: At, data: inputs.CommentIn) -> Json:
    """From the author it is an answer. From anyone else it moves no turn."""
    return act(request, at, reviews.comment, body=data.body, seen_head=data.head)


@post(PULL + "/send-back")
def send_back(request: PersonRequest, at: At, data: inputs.SendBackIn) -> Json:
    """To the reviewers who vouched for it. To send it to the author, request changes."""
    return act(request, at, reviews.send_back, note=data.note, seen_head=data.head)


@post(PULL + "/objections/{handle}/dismiss")
def dismiss_objection(request: PersonRequest, at: At, handle: str, data: inputs.DismissIn) -> Json:
    return act(request, at, reviews.dismiss_objection, handle=handle, reason=data.reason, seen_head=data.head)


# Triage


@post(PULL + "/ci")
def start_ci(request: PersonRequest, at: At, data: inputs.Seen) -> Json:
    return act(request, at, triage.start_ci, seen_head=data.head)


@post(PULL + "/labels")
def add_label(request: PersonRequest, at: At, data: inputs.LabelIn) -> Json:
    return act(request, at, labels.add, name=data.name, seen_head=data.head)


@delete(PULL + "/labels/{path:label}")
def remove_label(request: PersonRequest, at: At, label: str) -> Json:
    return act(request, at, labels.remove, name=label)


@post(PULL + "/areas")
def add_area(request: PersonRequest, at: At, data: inputs.AreaIn) -> Json:
    """It stays in the area, whatever the evidence says."""
    return act(request, at, area_corrections.correct, name=data.name, applies=True, seen_head=data.head)


@delete(PULL + "/areas/{path:area}")
def remove_area(request: PersonRequest, at: At, area: str) -> Json:
    """It stays out of the area, whatever the evidence says."""
    return act(request, at, area_corrections.correct, name=area, applies=False)


@delete(PULL + "/area-corrections/{path:area}")
def take_back_area_correction(request: PersonRequest, at: At, area: str) -> Json:
    return act(request, at, area_corrections.take_back, name=area)


@post(PULL + "/expedite")
def expedite(request: PersonRequest, at: At, data: inputs.ExpediteIn) -> Json:
    return act(request, at, triage.expedite, reason=data.reason, until=data.until, seen_head=data.head)


@delete(PULL + "/expedite")
def stop_expediting(request: PersonRequest, at: At) -> Json:
    return act(request, at, triage.stop_expediting)


@post(PULL + "/duplicate")
def close_as_duplicate(request: PersonRequest, at: At, data: inputs.DuplicateIn) -> Json:
    return act(
        request, at, triage.close_as_duplicate, original=data.of, note=data.note or "", seen_head=data.head
    )


@delete(PULL + "/duplicate")
def reopen(request: PersonRequest, at: At) -> Json:
    return act(request, at, triage.reopen)


@post(PULL + "/refresh")
def refresh(request: PersonRequest, at: At) -> Json:
    """A worker reads it from its source next. The answer is still what was stored."""
    return act(request, at, triage.refresh)


@post(PULL + "/escalations")
def escalate(request: PersonRequest, at: At, data: inputs.EscalationIn) -> Json:
    to = {"committer": data.committer or "", "sig": data.sig or ""}
    return act(request, at, escalations.escalate, question=data.question, seen_head=data.head, **to)


@post(ESCALATION + "/answer")
def answer_question(request: PersonRequest, at: At, escalation: int, data: inputs.CommentIn) -> Json:
    return act(request, at, escalations.answer, escalation_id=escalation, text=data.body, seen_head=data.head)


@delete(ESCALATION)
def withdraw_question(request: PersonRequest, at: At, escalation: int) -> Json:
    return act(request, at, escalations.withdraw, escalation_id=escalation)


# Findings


@post(FINDING + "/dismiss")
def dismiss(request: PersonRequest, at: At, fingerprint: str, data: inputs.DismissIn) -> Json:
    return act(
        request, at, findings.dismiss, fingerprint=fingerprint, reason=data.reason, seen_head=data.head
    )


@post(FINDING + "/restore")
def restore(request: PersonRequest, at: At, fingerprint: str) -> Json:
    return act(request, at, findings.restore, fingerprint=fingerprint)


@post(FINDING + "/answer")
def answer_finding(request: PersonRequest, at: At, fingerprint: str, data: inputs.CommentIn) -> Json:
    """The author says why no change is needed."""
    return act(request, at, findings.answer, fingerprint=fingerprint, text=data.body, seen_head=data.head)


@post(FINDING + "/accept")
def accept_answer(request: PersonRequest, at: At, fingerprint: str) -> Json:
    return act(request, at, findings.accept_answer, fingerprint=fingerprint)


@post(FINDING + "/reopen")
def reopen_finding(request: PersonRequest, at: At, fingerprint: str, data: inputs.DismissIn) -> Json:
    return act(request, at, findings.reopen, fingerprint=fingerprint, reason=data.reason, seen_head=data.head)


# Attention


@post(PULL + "/hand-over")
def hand_over(request: PersonRequest, at: At, data: inputs.HandOverIn) -> Json:
    return act(
        request, at, attention.hand_over, to=data.to or "", reason=data.reason or "", seen_head=data.head
    )


@post(PULL + "/snooze")
def snooze(request: PersonRequest, at: At, data: inputs.Lasting | None = None) -> Json:
    return act(request, at, attention.snooze, until=(data or inputs.Lasting()).until)


@delete(PULL + "/snooze")
def end_snooze(request: PersonRequest, at: At) -> Json:
    return act(request, at, attention.end_snooze)


@post(PULL + "/viewed")
def mark_viewed(request: PersonRequest, at: At, data: inputs.ViewedIn) -> Json:
    return act(request, at, attention.mark_viewed, path=data.path, is_viewed=data.viewed, seen_head=data.head)


@post(PULL + "/writes/{int:write}/retry")
def retry_write(request: PersonRequest, at: At, write: int) -> Json:
    return act(request, at, deliveries.retry, delivery_id=write)
