"""Counts by the queue's own searches, so that a number and its list cannot differ."""

from collections.abc import Iterable

from django.db.models import Count, Q

from reviewhub.insights.figures import Cell
from reviewhub.insights.scope import Scope
from reviewhub.pulls.search import Search


def tally(scope: Scope, searches: Iterable[str]) -> dict[str, Cell]:
    """A cell for each search of the open pull requests, all from one query."""
    wanted = list(searches)
    counts = scope.pulls.open().aggregate(
        **{
            f"search_{index}": Count("pk", filter=Q(*Search(search, scope.viewer).conditions))
            for index, search in enumerate(wanted)
        }
    )
    return {search: Cell(count, search) for search, count in zip(wanted, counts.values(), strict=True)}
