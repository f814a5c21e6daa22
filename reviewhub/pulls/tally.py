"""All the counts beside one search of the queue, from one pass over the open pull requests."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Case, Count, Q, When

from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.queue import section_for


class Tally(NamedTuple):
    by_stage: Counter[str]
    by_section: Counter[int]
    shown: int  # Those that also meet the terms of the chosen view.


def tally_of(matches: PullRequestQuerySet, viewer: Viewer, view: Q) -> Tally:
    by_stage, by_section, shown = Counter[str](), Counter[int](), 0
    in_view = Count(Case(When(view, then=1))) if view else Count("pk")
    groups = matches.order_by().values_list("stage", section_for(viewer))
    for stage, section, count, count_in_view in groups.annotate(every=Count("pk"), in_view=in_view):
        by_stage[stage] += count
        by_section[section] += count
        shown += count_in_view
    return Tally(by_stage, by_section, shown)
