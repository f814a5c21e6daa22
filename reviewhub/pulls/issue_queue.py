"""Orders and groups issues for their queue, and loads what is shown with them."""

from django.db import models
from django.db.models import ExpressionWrapper, F, Prefetch, Q
from django.db.models.functions import Coalesce, Greatest

from reviewhub.pulls import issue_piles
from reviewhub.pulls.models import Issue, IssueArea, IssueLink
from reviewhub.pulls.models.issues import IssueQuerySet


class Sort(models.TextChoices):
    NEWEST = "newest", "Newest"
    WAIT = "wait", "Longest wait"
    UPDATED = "updated", "Recently active"
    COMMENTS = "comments", "Most comments"


_ORDERINGS = {
    Sort.NEWEST: (F("created_at").desc(), F("number").desc()),
    Sort.WAIT: (F("created_at").asc(), F("number").asc()),
    # The source has yet to hear of a closing that was made here.
    Sort.UPDATED: (Greatest("updated_at", Coalesce("closed_at", "updated_at")).desc(), F("number").desc()),
    Sort.COMMENTS: (F("comment_count").desc(nulls_last=True), F("number").desc()),
}


def sorted_by(issues: IssueQuerySet, sort: Sort) -> IssueQuerySet:
    return issues.order_by(*_ORDERINGS[sort])


def untriaged_first(issues: IssueQuerySet, sort: Sort) -> IssueQuerySet:
    return issues.order_by(_truth_of(issue_piles.needs_triage()).desc(), *_ORDERINGS[sort])


def with_advice(issues: IssueQuerySet) -> IssueQuerySet:
    """All that `IssueStanding`, a row or a side column reads, in a fixed number of queries."""
    is_open = Q(issue__state=Issue.State.OPEN)
    labels = issue_piles.label_suggestions().filter(is_open).select_related("label")
    people = issue_piles.person_suggestions().filter(is_open).select_related("person")
    originals = issue_piles.likenesses().filter(is_open).select_related("original").defer("original__body")
    links = IssueLink.objects.select_related("pull__author").defer("pull__body", "pull__paths")
    return (
        issues.annotate(
            needs_triage=_truth_of(issue_piles.needs_triage(issue_piles.has_own)),
            is_escalated=_truth_of(issue_piles.is_escalated(issue_piles.has_own)),
        )
        .select_related("author")
        .prefetch_related(
            "labels",
            "assignees",
            Prefetch("areas", IssueArea.objects.select_related("area")),
            Prefetch("suggested_labels", labels),
            Prefetch("suggested_people", people),
            Prefetch("likely_originals", originals),
            Prefetch("links", links.order_by("pull__number")),
        )
    )


def _truth_of(condition: Q) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(condition, output_field=models.BooleanField())
