from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from reviewhub.errors import BadInput
from reviewhub.jobs.models import Heartbeat
from reviewhub.pulls.issue_progress import IssueProgress
from reviewhub.pulls.issue_queue import Sort
from reviewhub.pulls.issue_search import IssueSearch
from reviewhub.pulls.models import Repository
from reviewhub.web.issue_queue_page import IssueQueuePage
from reviewhub.web.lookups import get_repository
from reviewhub.web.views.queue import time_drawn
from reviewhub.workflow.policy import Policy


@require_safe
def queue(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    query, sort_name = request.GET.get("q", ""), request.GET.get("sort")
    sort = Sort(sort_name) if sort_name in Sort.values else Sort.NEWEST
    try:
        search, search_error = IssueSearch(query, request.user), None
    except BadInput as error:
        search, search_error = IssueSearch("", request.user), str(error)
    context = _status_context(repository, drawn_at=timezone.now())
    policy = Policy.of(request.user, repository)
    context |= {
        "queue": IssueQueuePage(repository, context["progress"], search, sort, request.GET.get("page", "1")),
        "query": query,
        "search_error": search_error,
        "sort": sort,
        "sorts": Sort.choices,
        "policy": policy,
        "may_label": not policy.why_not_change_labels(),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if search_error else HTTPStatus.OK
    return render(request, "issues/queue.html", context, status=status)


@require_safe
def status(request: HttpRequest, full_name: str) -> HttpResponse:
    """The part of the queue that polls: progress, trouble, and how much has changed since it was drawn."""
    repository, drawn_at = get_repository(request, full_name), time_drawn(request)
    context = _status_context(repository, drawn_at=drawn_at)
    context["updates"] = repository.issues.filter(
        Q(advised_at__gt=drawn_at) | Q(closed_at__gt=drawn_at)
    ).count()
    return render(request, "issues/status.html", context)


def _status_context(repository: Repository, *, drawn_at: datetime) -> dict[str, Any]:
    progress = IssueProgress.of(repository)
    is_unfinished = progress.is_reading or progress.advised < progress.stored
    return {
        "repository": repository,
        "progress": progress,
        "is_unfinished": is_unfinished,
        "has_no_worker": is_unfinished and not Heartbeat.objects.cover_every_lane(),
        "drawn_at": drawn_at.isoformat(timespec="microseconds"),
    }
