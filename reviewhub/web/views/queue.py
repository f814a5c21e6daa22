from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from reviewhub.errors import BadInput
from reviewhub.jobs.models import Heartbeat
from reviewhub.pulls.models import Repository
from reviewhub.pulls.progress import Progress
from reviewhub.pulls.queue import Sort
from reviewhub.pulls.search import Search
from reviewhub.web.lookups import SignedInRequest, get_repository, go_back
from reviewhub.web.queue_page import QueuePage
from reviewhub.web.views.selections import report, selection, triaged_repository
from reviewhub.workflow.actions import assignments
from reviewhub.workflow.actions.distributions import Outcome
from reviewhub.workflow.distribution import LeftOut
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Refused

BEST_SUGGESTION = "*"


@require_safe
def queue(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    query, sort_name = request.GET.get("q", ""), request.GET.get("sort")
    sort = Sort(sort_name) if sort_name in Sort.values else Sort.WAIT
    try:
        search, search_error = Search(query, request.user), None
    except BadInput as error:
        search, search_error = Search("", request.user), str(error)
    context = _status_context(request, repository, drawn_at=timezone.now()) | {
        "queue": QueuePage(repository, request.user, search, sort, request.GET.get("page", "1")),
        "query": query,
        "search_error": search_error,
        "sort": sort,
        "sorts": Sort.choices,
        "members": repository.roster.members.active().colleagues,
        "best_suggestion": BEST_SUGGESTION,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if search_error else HTTPStatus.OK
    return render(request, "queue/page.html", context, status=status)


@require_safe
def status(request: HttpRequest, full_name: str) -> HttpResponse:
    """The part of the queue that polls: progress, trouble, and how much has changed since it was drawn."""
    repository, drawn_at = get_repository(request, full_name), time_drawn(request)
    context = _status_context(request, repository, drawn_at=drawn_at)
    context["updates"] = repository.pulls.filter(concluded_at__gt=drawn_at).count()
    return render(request, "queue/status.html", context)


def time_drawn(request: HttpRequest) -> datetime:
    try:
        return datetime.strptime(request.GET.get("since", ""), "%Y-%m-%dT%H:%M:%S.%f%z")
    except ValueError:
        return timezone.now()


def _status_context(request: HttpRequest, repository: Repository, *, drawn_at: datetime) -> dict[str, Any]:
    progress = Progress.of(repository)
    return {
        "repository": repository,
        "policy": Policy.of(request.user, repository),
        "progress": progress,
        "has_no_worker": progress.is_busy and not Heartbeat.objects.cover_every_lane(),
        "drawn_at": drawn_at.isoformat(timespec="microseconds"),
        "lacks_reviews": not repository.reads_reviews and not settings.DEMO,
    }


@require_POST
@login_required
def assign_many(request: SignedInRequest, full_name: str) -> HttpResponse:
    """Each pull request is an action of its own, so one refusal does not undo the rest."""
    repository = triaged_repository(request, full_name)
    choice, shown = request.POST.get("handle", ""), selection(request)
    members = set(repository.roster.members.active().values_list("person", flat=True))
    outcome = Outcome()
    for pull in repository.pulls.filter(number__in=shown).order_by("number"):
        _, seen_head, seen_suggestion = shown[pull.number]
        if choice == BEST_SUGGESTION and not seen_suggestion:
            outcome.skipped.append(LeftOut(pull, "No suggestion was shown. Choose a reviewer."))
            continue
        handle = seen_suggestion if choice == BEST_SUGGESTION else choice
        try:
            person = assignments.assign(pull.pk, actor=request.user, handle=handle, seen_head=seen_head)
        except Refused as refusal:
            outcome.skipped.append(LeftOut(pull, str(refusal)))
        else:
            outcome.assigned.append((pull, person))
    report(request, outcome)
    if enrolled := dict.fromkeys(str(person) for _, person in outcome.assigned if person.pk not in members):
        role = pluralize(len(enrolled), "a reviewer,reviewers")
        messages.success(request, f"Added {', '.join(enrolled)} to the roster as {role}.")
    if not outcome.assigned and not outcome.skipped:
        messages.error(request, "Select some pull requests first.")
    return go_back(request, repository.get_absolute_url())
