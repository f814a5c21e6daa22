"""Days in a search, as GitHub writes them: `2026-03-01`, `>=2026-03-01` or `2026-03-01..2026-03-07`."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from django.db.models import Q

from reviewhub.errors import BadInput

_DAY = timedelta(days=1)
_EARLIEST, _LATEST = date(1900, 1, 1), date(2999, 12, 31)
_COMPARISON = re.compile(r"([<>]=?)(.*)")


@dataclass(frozen=True)
class DayRange:
    """In UTC, with both ends."""

    first: date = _EARLIEST
    last: date = _LATEST

    @classmethod
    def read(cls, text: str) -> Self:
        if comparison := _COMPARISON.fullmatch(text):
            sign, day = comparison[1], read_day(comparison[2])
            step = timedelta() if sign.endswith("=") else _DAY
            return cls(first=day + step) if sign.startswith(">") else cls(last=day - step)
        first, last = text.split("..", 1) if ".." in text else (text, text)
        days = cls(_EARLIEST if first == "*" else read_day(first), _LATEST if last == "*" else read_day(last))
        if days.first > days.last:
            raise BadInput(f"`{text}` ends before it starts. Put the earlier day first.")
        return days

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}..{self.last}"

    def has_day(self, column: str) -> Q:
        return Q(**{f"{column}__range": (self.first, self.last)})

    def has_time(self, column: str) -> Q:
        start, end = (datetime.combine(day, time.min, UTC) for day in (self.first, self.last + _DAY))
        return Q(**{f"{column}__gte": start, f"{column}__lt": end})


def read_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or not _EARLIEST <= day <= _LATEST:
        raise BadInput(f"`{text}` is not a day. Write it as year, month and day, such as `2026-03-01`.")
    return day
