"""The API's shapes. Fields may be added, but never renamed or dropped."""

from datetime import datetime
from typing import Any, Literal, Self

from ninja import Field, Schema

from reviewhub.pulls import analyses
from reviewhub.pulls.models import Analysis, PullRequest, Stage, Suggestion
from reviewhub.reports.json import as_dict
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel


class Refusal(Schema):
    detail: str


class TurnOut(Schema):
    who: str = Field(description="A handle, `pool:reviewers` or `pool:committers`.")
    reason: str
    since: datetime


class PullOut(Schema):
    number: int
    title: str
    author: str | None = Field(description="Null for a deleted account.")
    head: str
    stage: Stage
    turn: list[TurnOut]
    analysis: Analysis
    findings: dict[str, int] | None = Field(description="By severity. Null until the head is analysed.")

    @classmethod
    def fields_of(cls, pull: PullRequest) -> dict[str, Any]:
        return {
            "number": pull.number,
            "title": pull.title,
            "author": str(pull.author) if pull.author else None,
            "head": pull.head,
            "stage": pull.stage,
            "turn": list(pull.turns.all()),
            "analysis": pull.analysis,
            "findings": pull.finding_counts,
        }


class PullList(Schema):
    count: int
    items: list[PullOut]


class SuggestionOut(Schema):
    handle: str
    reasons: list[str]

    @classmethod
    def of(cls, suggestion: Suggestion) -> Self:
        return cls(handle=str(suggestion.person), reasons=suggestion.reasons)


class PullDetail(PullOut):
    report: dict[str, Any] | None = Field(description="As `reviewhub review --format json` prints it.")
    reviewers: list[str]
    suggestions: list[SuggestionOut]
    off_roster: list[SuggestionOut] = Field(description="People who know the code but are not on the roster.")
    passed_over: list[SuggestionOut]
    areas: list[str]

    @classmethod
    def fields_of(cls, pull: PullRequest) -> dict[str, Any]:
        report = analyses.load_report(pull, analyses.current_findings(pull))
        panel = Panel(pull, team_of(pull.repository.roster))
        return super().fields_of(pull) | {
            "report": as_dict(report) if report else None,
            "reviewers": [str(person) for person in panel.reviewers],
            "suggestions": [SuggestionOut.of(each) for each in panel.suggested],
            "off_roster": [SuggestionOut.of(each) for each in panel.off_roster],
            "passed_over": [SuggestionOut.of(each) for each in panel.passed_over],
            "areas": [match.area.name for match in pull.areas.all()],
        }


class Seen(Schema):
    head: str = Field(
        min_length=1, description="The whole id of the head that you read. Refused if it has moved."
    )


class MaybeSeen(Schema):
    head: str | None = Field(None, description="If given, the action is refused when the head has moved.")


class AssignIn(MaybeSeen):
    handle: str


class ReviewIn(Seen):
    verdict: Literal["approve", "request_changes", "comment"]
    body: str | None = None


class ReadyIn(Seen):
    note: str | None = Field(None, description="Required over an open P0 or P1.")


class ReplyIn(MaybeSeen):
    body: str


class DismissIn(MaybeSeen):
    reason: str
