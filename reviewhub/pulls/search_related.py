"""The search's `related:` filter."""

import re

from django.db.models import Q

from reviewhub.pulls.models import PullRequest, Relation
from reviewhub.pulls.search_terms import choose

_SUPERSEDED = "superseded"


def with_related(value: str) -> Q:
    return _seen_from("first", "second", value) | _seen_from("second", "first", value)


def _seen_from(own: str, other: str, value: str) -> Q:
    if number := re.fullmatch(r"#?([0-9]{1,9})", value):
        condition = Q((f"{other}__number", int(number[1])))
    elif (kind := choose(value, [*Relation.Kind.values, _SUPERSEDED], "related:")) == _SUPERSEDED:
        condition = Q((f"{other}__state", PullRequest.State.MERGED), kind=Relation.Kind.DUPLICATE)
    else:
        condition = Q(kind=kind)
    return Q(pk__in=Relation.objects.standing().filter(condition).values(own))
