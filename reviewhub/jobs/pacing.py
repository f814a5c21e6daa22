"""SQLite has one writer at a time and no queue: the others try again, a tenth of a second apart at most."""

from collections.abc import Iterable, Iterator
from time import monotonic, sleep
from typing import TypeVar

from django.db import connection

_T = TypeVar("_T")

STRETCH_SECONDS = 0.2
GAP_SECONDS = 0.11


def with_gaps(items: Iterable[_T]) -> Iterator[_T]:
    """For a long loop with a transaction for each item, which would otherwise keep a click waiting."""
    can_give_way = connection.vendor == "sqlite" and not connection.in_atomic_block
    began = monotonic()
    for item in items:
        if can_give_way and monotonic() - began > STRETCH_SECONDS:
            sleep(GAP_SECONDS)
            began = monotonic()
        yield item
