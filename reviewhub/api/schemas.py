"""The shapes that the API answers with. Fields may be added, but never renamed or dropped."""

from datetime import datetime
from typing import Any, Self

from ninja import Field, Schema

from reviewers.models import Person
from reviewhub.api import parts
from reviewhub.pulls import analyses
from reviewhub.pulls.models import Analysis, Ci, PullRequest, Stage, Suggestion, Urgency
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.reports.json import as_dict
from reviewhub.workflow.gathering import team_of
from reviewhub.workflow.panel import Panel


class Refusal(Schema):
    detail: str


READ_REFUSALS = {frozenset({401, 404, 422}): Refusal}


class PullOut(Schema):
    number: int
    title: str
    author: str | None = Field(description="Null for a deleted account.")
    head: str
    stage: Stage
    turn: list[parts.TurnOut]
    analysis: Analysis
    findings: dict[str, int] | None = Field(description="By severity. Null until the head is analysed.")
    ci: Ci | None = Field(description="On this head. Null where it is unknown, or there is none.")
    has_conflict: bool | None = Field(description="Null while it is unknown.")
    urgency: str = Field(description="`on_time`, `due`, `overdue`, `stale` or `closing`.")
    expedite: parts.ExpediteOut | None

    @classmethod
    def fields_of(cls, pull: PullRequest) -> dict[str, Any]:
        expedite = getattr(pull, "expedite", None)
        return {
            "number": pull.number,
            "title": pull.title,
            "author": str(pull.author) if pull.author else None,
            "head": pull.head,
            "stage": pull.stage,
            "turn": list(pull.turns.all()),
            "analysis": pull.analysis,
            "findings": pull.finding_counts,
            "ci": pull.ci or None,
            "has_conflict": pull.has_conflict,
            "urgency": Urgency(pull.urgency).name.lower(),
            "expedite": expedite if expedite and expedite.is_in_force else None,
        }


class PullList(Schema):
    count: int
    items: list[PullOut]


class SuggestionOut(Schema):
    handle: str
    reasons: list[str]

    @classmethod
    def of(cls, suggestion: Suggestion) -> Self:
        return cls(
            handle=str(suggestion.person),
            reasons=[suggestion.obstacle] if suggestion.obstacle else suggestion.reasons,
        )


class PullDetail(PullOut):
    report: dict[str, Any] | None = Field(description="As `reviewhub review --format json` prints it.")
    reviewers: list[str]
    suggestions: list[SuggestionOut]
    off_roster: list[SuggestionOut] = Field(description="People who know the code but are not on the roster.")
    passed_over: list[SuggestionOut]
    areas: list[str]
    labels: list[str]
    related: list[parts.RelatedOut]
    verdicts: list[parts.VerdictOut]
    remarks: list[str]
    open_threads: int
    uncovered_owners: list[parts.OwnersOut]
    escalations: list[parts.EscalationOut]
    finding_answers: list[parts.FindingAnswerOut]
    inline_comments: list[parts.InlineCommentOut]
    writes: list[parts.WriteOut] = Field(description="What became of each action on its way to GitHub.")
    model_review: parts.ModelReviewOut | None = Field(description="Null if none was asked for on this head.")
    first_response_at: datetime | None
    seconds_with_project: int
    you: parts.ViewerOut | None = Field(description="Null without a token.")

    @classmethod
    def fields_for(cls, pull: PullRequest, viewer: Viewer) -> dict[str, Any]:
        report = analyses.load_report(pull, analyses.current_findings(pull))
        panel = Panel(pull, team_of(pull.repository.roster))
        return cls.fields_of(pull) | {
            "report": as_dict(report) if report else None,
            "reviewers": [str(person) for person in panel.reviewers],
            "suggestions": [SuggestionOut.of(each) for each in panel.suggested],
            "off_roster": [SuggestionOut.of(each) for each in panel.off_roster],
            "passed_over": [SuggestionOut.of(each) for each in panel.passed_over],
            "areas": [match.area.name for match in pull.areas.all()],
            "labels": [label.name for label in pull.labels.all()],
            "related": parts.RelatedOut.of(pull),
            "verdicts": list(pull.stances.all()),
            "remarks": pull.remarks,
            "open_threads": pull.open_threads,
            "uncovered_owners": pull.uncovered_owners,
            "escalations": list(
                pull.escalations.select_related("question__actor", "outcome__actor", "committer")
            ),
            "finding_answers": list(pull.finding_answers.select_related("answer__actor", "ruling__actor")),
            "inline_comments": list(pull.inline_comments.select_related("review__reviewer")),
            "writes": list(pull.deliveries.select_related("event__actor", "event__person")),
            "model_review": getattr(pull.revision, "model_review", None),
            "first_response_at": pull.first_response_at,
            "seconds_with_project": int(pull.time_with_project.total_seconds()),
            "you": parts.ViewerOut.of(pull, viewer) if isinstance(viewer, Person) else None,
        }
