"""The shapes inside a pull request's. Each reads its fields from a stored row."""

from datetime import datetime
from typing import Annotated, Self

from ninja import Field, Schema
from pydantic import BeforeValidator

from reviewers.models import Person, Role
from reviewhub.git.diff import FileStatus
from reviewhub.pulls import overlay, reading
from reviewhub.pulls.models import (
    Delivery,
    Event,
    FindingAnswer,
    ModelReview,
    Origin,
    PullRequest,
    Relation,
    Stance,
    Task,
)
from reviewhub.pulls.related import related_to
from reviewhub.workflow.policy import POWERS, Policy

Handle = Annotated[str | None, BeforeValidator(lambda person: person and str(person))]


class TurnOut(Schema):
    who: str = Field(description="A handle, `pool:reviewers` or `pool:committers`.")
    task: Task
    reason: str
    since: datetime
    is_estimate: bool
    evidence_id: int | None = Field(description="The event that gave them the turn.")


class EventOut(Schema):
    id: int
    kind: Event.Kind
    origin: Origin
    at: datetime
    actor: Handle
    person: Handle = Field(description="Whom it was done to.")
    subject: str
    text: str
    head: str


class ActivityOut(EventOut):
    verdict: str | None = Field(None, validation_alias="review.verdict")
    review_body: str | None = Field(None, validation_alias="review.body")


class ExpediteOut(Schema):
    by: Handle = Field(validation_alias="event.actor")
    reason: str = Field(validation_alias="event.text")
    until: datetime


class VerdictOut(Schema):
    handle: Handle = Field(validation_alias="person")
    kind: Stance.Kind
    head: str = Field(validation_alias="review.head")
    note: str = Field(validation_alias="review.body")
    at: datetime = Field(validation_alias="review.at")
    flags: list[str]


class OwnersOut(Schema):
    pattern: str
    names: list[str]


class EscalationOut(Schema):
    id: int
    question: EventOut = Field(description="Its `person` is the committer asked, or its `subject` the SIG.")
    outcome: EventOut | None = Field(description="The answer or the withdrawal. Null while it is open.")


class FindingAnswerOut(Schema):
    fingerprint: str
    state: FindingAnswer.State
    answer: EventOut
    ruling: EventOut | None


class InlineCommentOut(Schema):
    """A finding that went with a review, as it read then."""

    fingerprint: str
    severity: str
    title: str
    path: str
    line: int | None
    is_inline: bool = Field(description="If not, it is in the review's text.")
    by: Handle = Field(alias="review.reviewer")
    at: datetime = Field(alias="review.at")


class WriteOut(Schema):
    id: int
    state: Delivery.State
    reason: str
    event: EventOut


class RelatedOut(Schema):
    number: int
    kind: Relation.Kind
    reason: str
    state: PullRequest.State = Field(description="Of the other. A merged duplicate may supersede this one.")
    paths: list[str] = Field(description="The files where the two meet.")

    @classmethod
    def of(cls, pull: PullRequest) -> list[Self]:
        found = [
            cls(
                number=each.other.number,
                kind=Relation.Kind(each.relation.kind),
                reason=each.reason,
                state=PullRequest.State(each.other.state),
                paths=each.relation.paths,
            )
            for each in related_to(pull)
        ]
        closing = None if pull.is_open else overlay.last_closing_or_reopening(pull)
        if closing and closing.kind == Event.Kind.CLOSED_AS_DUPLICATE:
            kept = pull.repository.pulls.get(number=closing.subject.removeprefix("#"))
            reason, kind = f"{closing.actor} closed this one in its favour", Relation.Kind.DUPLICATE
            state = PullRequest.State(kept.state)
            found.append(cls(number=kept.number, kind=kind, reason=reason, state=state, paths=[]))
        return found


class ViewerOut(Schema):
    role: Role | None
    cannot: dict[str, str] = Field(description="The powers that you lack here, each with the reason.")
    snoozed_until: datetime | None
    unviewed: list[str] = Field(description="The changed code and tests that you have not marked as viewed.")

    @classmethod
    def of(cls, pull: PullRequest, person: Person) -> Self:
        policy = Policy.of(person, pull.repository)
        snooze = pull.snoozes.in_force().filter(person=person).first()
        return cls(
            role=policy.role,
            cannot={name: reason for name, why_not in POWERS.items() if (reason := why_not(policy, pull))},
            snoozed_until=snooze.until if snooze else None,
            unviewed=reading.unviewed_code_and_tests(pull, person),
        )


class FileOut(Schema):
    path: str
    old_path: str
    status: FileStatus
    added: int
    removed: int
    is_binary: bool
    is_omitted: bool
    patch: str


class ChangesOut(Schema):
    since_head: str
    head: str = Field(validation_alias="revision.head")
    problem: str = Field(description="Why the two could not be compared. Empty if they could.")
    files: list[FileOut]


class ModelReviewOut(Schema):
    state: ModelReview.State
    note: str
    tokens: int = Field(description="Used on this head. A reply from the cache uses none.")
