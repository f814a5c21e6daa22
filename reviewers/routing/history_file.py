"""Reads a review history from JSON Lines."""

import io
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from reviewers.routing.changes import DAY, Change, Past

ASSUMED_OPEN_SECONDS = DAY


class UnreadableHistory(Exception):
    """The message says where."""


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    created_at: datetime
    closed_at: datetime | None = None
    author: str | None = None
    title: str | None = None
    files: list[str]
    reviewers: list[str]

    @field_validator("created_at", "closed_at")
    @classmethod
    def _utc_unless_stated(cls, time: datetime | None) -> datetime | None:
        return time.replace(tzinfo=time.tzinfo or UTC) if time else None


@dataclass
class HistoryFile:
    pasts: list[Past] = field(default_factory=list)
    people: dict[str, int] = field(default_factory=dict)  # Numbered from 0, in order.


def read(text: str) -> HistoryFile:
    file, ids = HistoryFile(), set()
    for number, raw in enumerate(io.StringIO(text, newline=None), start=1):
        if not raw.strip():
            continue
        line = _parse(raw, number)
        if line.id in ids:
            raise UnreadableHistory(f"Line {number} repeats the id {line.id!r}.")
        if file.pasts and line.created_at.timestamp() < file.pasts[-1].change.at:
            raise UnreadableHistory(f"Line {number} is older than the one before. Sort them by created_at.")
        ids.add(line.id)
        file.pasts.append(_past(line, file.people))
    if not file.pasts:
        raise UnreadableHistory("It holds no changes.")
    return file


def _parse(raw: str, number: int) -> _Line:
    try:
        return _Line.model_validate_json(raw)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f", {part}" for part in first["loc"][:1])
        raise UnreadableHistory(f"Line {number}{where}: {first['msg']}.") from None


def _past(line: _Line, people: dict[str, int]) -> Past:
    author = people.setdefault(line.author, len(people)) if line.author else None
    reviewers = [
        people.setdefault(name, len(people)) for name in sorted({*line.reviewers} - {line.author or ""})
    ]
    at = line.created_at.timestamp()
    return Past(
        Change(line.id, at, author, line.title or "", line.files),
        written_at=at,
        reviewers=reviewers,
        reviewed_at=line.closed_at.timestamp() if line.closed_at else at + ASSUMED_OPEN_SECONDS,
    )
