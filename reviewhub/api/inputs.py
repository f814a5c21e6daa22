"""The bodies that the API takes. Fields may be added, but never renamed or dropped."""

from datetime import timedelta
from typing import Annotated, Literal

from django.utils import timezone
from ninja import Field, Schema
from pydantic import AwareDatetime

Number = Annotated[int, Field(ge=1, le=10**9)]
Limit = Annotated[int, Field(ge=0, le=1000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Seen(Schema):
    head: str = Field(
        min_length=1, description="The whole id of the head that you read. Refused if it has moved."
    )


class MaybeSeen(Schema):
    head: str | None = Field(None, description="If given, the action is refused when the head has moved.")


class AssignIn(MaybeSeen):
    handle: str


class Reviewing(Seen):
    findings: list[str] | None = Field(
        None, description="The fingerprints of open findings, to go with it as comments on the code."
    )


class ReviewIn(Reviewing):
    verdict: Literal["approve", "request_changes", "comment"]
    body: str | None = None


class ReadyIn(Reviewing):
    note: str | None = Field(None, description="Required over an open P0 or P1.")


class CommentIn(MaybeSeen):
    body: str


class DismissIn(MaybeSeen):
    reason: str


class SendBackIn(Seen):
    note: str


class LabelIn(MaybeSeen):
    name: str


class AreaIn(MaybeSeen):
    name: str = Field(description="The area's name, or its name in a search.")


class Lasting(Schema):
    until: AwareDatetime = Field(
        default_factory=lambda: timezone.now() + timedelta(days=7), description="A week, if left out."
    )


class ExpediteIn(MaybeSeen, Lasting):
    reason: str


class DuplicateIn(MaybeSeen):
    of: int = Field(ge=1, le=10**9, description="The number of the pull request that stays.")
    note: str | None = None


class EscalationIn(MaybeSeen):
    question: str
    committer: str | None = Field(None, description="A handle. Give either this or `sig`.")
    sig: str | None = None


class HandOverIn(MaybeSeen):
    to: str | None = Field(None, description="A handle or a pool. Left out, it is the other side.")
    reason: str | None = Field(None, description="Required with `to`.")


class ViewedIn(Seen):
    path: str
    viewed: bool = True
