from typing import TypeVar

from django.db.models import Model, QuerySet

_ModelT = TypeVar("_ModelT", bound=Model)


def seldom_any(rows: QuerySet[_ModelT]) -> list[_ModelT]:
    """For wide joins that mostly find nothing. Asking first is far quicker to compile and to plan."""
    return list(rows) if rows.exists() else []
