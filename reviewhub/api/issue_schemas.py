"""The shapes that the API gives an issue. Fields may be added, but never renamed or dropped."""

from datetime import datetime
from typing import Any

from ninja import Field, Schema

from reviewhub.api.parts import Handle
from reviewhub.pulls.models import Issue, Stage
from reviewhub.pulls.models.repositories import Viewer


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
            "labels": [label.name for label in issue.labels.all()],
            "assignees": list(issue.assignees.all()),
            "comments": issue.comment_count,
            "created_at": issue.created_at,
            "updated_at": issue.updated_at,
            "closed_at": issue.closed_at,
            "advised_at": issue.advised_at,
            "fixes": [link.pull for link in issue.links.all() if link.closes],
            "mentions": [link.pull for link in issue.links.all() if not link.closes],
        }


class IssueList(Schema):
    count: int
    items: list[IssueOut]


class IssueDetail(IssueOut):
    body: str

    @classmethod
    def fields_for(cls, issue: Issue, viewer: Viewer) -> dict[str, Any]:
        return cls.fields_of(issue) | {"body": issue.body}


def _advice(subject: object, reason: str) -> AdviceOut:
    return AdviceOut(name=str(subject), reason=reason)


def _likeness(other: Issue, reason: str) -> LikenessOut:
    return LikenessOut(number=other.number, title=other.title, state=Issue.State(other.state), reason=reason)
