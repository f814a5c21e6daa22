"""The shapes that the API gives an issue. Fields may be added, but never renamed or dropped."""

from datetime import datetime
from typing import Any, Self

from ninja import Field, Schema

from reviewers.models import Person, Role
from reviewhub.api.parts import EscalationOut, EventOut, Handle, WriteOut
from reviewhub.pulls.issue_standing import IssueStanding, Status
from reviewhub.pulls.models import Issue, Stage
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow import originals
from reviewhub.workflow.policy import ISSUE_POWERS, Policy


class AdviceOut(Schema):
    name: str = Field(description="Of the area or the label, or the person's handle.")
    reason: str


class LikenessOut(Schema):
    number: int
    title: str
    state: Issue.State
    reason: str


class LinkedPullOut(Schema):
    number: int
    title: str
    stage: Stage


class IssueOut(Schema):
    number: int
    title: str
    author: Handle = Field(description="Null for a deleted account.")
    state: Issue.State
    status: Status
    labels: list[str]
    assignees: list[Handle]
    comments: int | None = Field(description="Null if it is unknown.")
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    advised_at: datetime | None = Field(description="While it is null, so are the next four.")
    areas: list[AdviceOut] | None
    suggested_labels: list[AdviceOut] | None
    suggested_people: list[AdviceOut] | None
    likely_originals: list[LikenessOut] | None = Field(description="Earlier issues that it seems to repeat.")
    fixes: list[LinkedPullOut] = Field(description="The pull requests that say they close it.")
    mentions: list[LinkedPullOut] = Field(description="Those that only name it.")

    @classmethod
    def fields_of(cls, issue: Issue) -> dict[str, Any]:
        standing = IssueStanding(issue)
        advice = {
            "areas": [_advice(each.area, each.reason) for each in issue.areas.all()],
            "suggested_labels": [_advice(each.label, each.reason) for each in issue.suggested_labels.all()],
            "suggested_people": [_advice(each.person, each.reason) for each in issue.suggested_people.all()],
            "likely_originals": [
                _likeness(each.original, each.reason) for each in issue.likely_originals.all()
            ],
        }
        return (advice if issue.advised_at else dict.fromkeys(advice)) | {
            "number": issue.number,
            "title": issue.title,
            "author": issue.author,
            "state": issue.state,
            "status": standing.status,
            "labels": [label.name for label in issue.labels.all()],
            "assignees": list(issue.assignees.all()),
            "comments": issue.comment_count,
            "created_at": issue.created_at,
            "updated_at": issue.updated_at,
            "closed_at": issue.closed_at,
            "advised_at": issue.advised_at,
            "fixes": standing.fixes,
            "mentions": standing.mentions,
        }


class IssueList(Schema):
    count: int
    items: list[IssueOut]


class IssueViewerOut(Schema):
    role: Role | None
    cannot: dict[str, str] = Field(description="The powers that you lack here, each with the reason.")

    @classmethod
    def of(cls, issue: Issue, person: Person) -> Self:
        policy = Policy.of(person, issue.repository)
        reasons = {name: why_not(policy, issue) for name, why_not in ISSUE_POWERS.items()}
        return cls(role=policy.role, cannot={name: reason for name, reason in reasons.items() if reason})


class IssueDetail(IssueOut):
    body: str
    likely_repeats: list[LikenessOut] = Field(description="Later, open issues that seem to repeat it.")
    duplicate_of: int | None = Field(description="The issue in whose favour it was closed here.")
    escalations: list[EscalationOut]
    events: list[EventOut] = Field(description="What was done to it here, oldest first.")
    writes: list[WriteOut] = Field(description="What became of each action on its way to GitHub.")
    you: IssueViewerOut | None = Field(description="Null without a token.")

    @classmethod
    def fields_for(cls, issue: Issue, viewer: Viewer) -> dict[str, Any]:
        questions = issue.escalations.select_related("question__actor", "question__person", "outcome__actor")
        return cls.fields_of(issue) | {
            "body": issue.body,
            "likely_repeats": [_likeness(each.issue, each.reason) for each in IssueStanding(issue).repeats],
            "duplicate_of": originals.original_of(issue),
            "escalations": list(questions),
            "events": list(issue.events.select_related("actor", "person")),
            "writes": list(issue.deliveries.select_related("event__actor", "event__person")),
            "you": IssueViewerOut.of(issue, viewer) if isinstance(viewer, Person) else None,
        }


def _advice(subject: object, reason: str) -> AdviceOut:
    return AdviceOut(name=str(subject), reason=reason)


def _likeness(other: Issue, reason: str) -> LikenessOut:
    return LikenessOut(number=other.number, title=other.title, state=Issue.State(other.state), reason=reason)
