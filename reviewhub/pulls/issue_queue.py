"""Orders issues for their queue, and loads what is shown with them."""

from django.db import models
from django.db.models import F, Prefetch

from reviewhub.pulls.models import IssueArea, IssueLink, LabelSuggestion, LikelyOriginal, PersonSuggestion
from reviewhub.pulls.models.issues import IssueQuerySet


class Sort(models.TextChoices):
    NEWEST = "newest", "Newest"
    OLDEST = "oldest", "Oldest"
    UPDATED = "updated", "Recently active"
    COMMENTS = "comments", "Most comments"


_ORDERINGS = {
    Sort.NEWEST: (F("created_at").desc(), F("number").desc()),
    Sort.OLDEST: (F("created_at").asc(), F("number").asc()),
    Sort.UPDATED: (F("updated_at").desc(), F("number").desc()),
    Sort.COMMENTS: (F("comment_count").desc(nulls_last=True), F("number").desc()),
}


def sorted_by(issues: IssueQuerySet, sort: Sort) -> IssueQuerySet:
    return issues.order_by(*_ORDERINGS[sort])


def with_advice(issues: IssueQuerySet) -> IssueQuerySet:
    """All that a row or a side column shows, in a fixed number of queries."""
    originals = LikelyOriginal.objects.select_related("original").defer("original__body")
    links = IssueLink.objects.select_related("pull__author").defer("pull__body", "pull__paths")
    return issues.select_related("author").prefetch_related(
        "labels",
        "assignees",
        Prefetch("areas", IssueArea.objects.select_related("area")),
        Prefetch("suggested_labels", LabelSuggestion.objects.select_related("label")),
        Prefetch("suggested_people", PersonSuggestion.objects.select_related("person")),
        Prefetch("likely_originals", originals),
        Prefetch("links", links.order_by("pull__number")),
    )
