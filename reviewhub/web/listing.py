"""What the queues of pull requests and of issues share."""

from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from reviewhub.pulls.models import Stage
from reviewhub.pulls.search_terms import BaseSearch

PAGE_SIZE = 50
TAGS_IN_A_ROW = 2

RowT = TypeVar("RowT")


@dataclass(frozen=True)
class Group(Generic[RowT]):
    rows: list[RowT]
    title: str = ""
    count: int = 0
    is_folded: bool = False


@dataclass(frozen=True)
class View:
    """An entry in the side list. It keeps the rest of the search."""

    label: str
    query: str
    count: int | None  # Empty if it cannot be known.
    is_current: bool
    stage: Stage | None = None
    icon: str = ""

    @classmethod
    def of(
        cls,
        label: str,
        query: str,
        count: int | None,
        search: BaseSearch,
        *,
        stage: Stage | None = None,
        icon: str = "",
    ) -> Self:
        is_current = sorted(query.lower().split()) == sorted(search.text.lower().split())
        return cls(label, query.strip(), count, is_current, stage, icon)
