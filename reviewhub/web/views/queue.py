from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from reviewhub.errors import BadInput
from reviewhub.jobs.models import Heartbeat
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.progress import Progress
from reviewhub.pulls.queue import Sort
from reviewhub.pulls.search import Search
from reviewhub.web.lookups import SignedInRequest, get_repository, go_back
from reviewhub.web.queue_page import QueuePage
from reviewhub.workflow.actions import assignments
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
        "members": repository.roster.members.active().by_name(),
        "best_suggestion": BEST_SUGGESTION,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if search_error else HTTPStatus.OK
    return render(request, "queue/page.html", context, status=status)


@require_safe
def status(request: HttpRequest, full_name: str) -> HttpResponse:
    """The part of the queue that polls: progress, trouble, and how much has changed since it was drawn."""
    repository = get_repository(request, full_name)
    try:
        drawn_at = datetime.strptime(request.GET.get("since", ""), "%Y-%m-%dT%H:%M:%S.%f%z")
    except ValueError:
        drawn_at = timezone.now()
    context = _status_context(request, repository, drawn_at=drawn_at)
    context["updates"] = repository.pulls.filter(concluded_at__gt=drawn_at).count()
    return render(request, "queue/status.html", context)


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
    repository = get_repository(request, full_name)
    if reason := Policy.of(request.user, repository).why_not_triage():
        raise PermissionDenied(reason)
    choice = request.POST.get("handle", "")
    members = set(repository.roster.members.active().values_list("person", flat=True))
    assigned, refusals = defaultdict(list), defaultdict(list)
    for pull, seen_head, seen_suggestion in _selected(request, repository):
        if choice == BEST_SUGGESTION and not seen_suggestion:
            refusals["No suggestion was shown. Choose a reviewer."].append(str(pull))
            continue
        handle = seen_suggestion if choice == BEST_SUGGESTION else choice
        try:
            person = assignments.assign(pull.pk, actor=request.user, handle=handle, seen_head=seen_head)
        except Refused as refusal:
            refusals[str(refusal)].append(str(pull))
        else:
            assigned[person].append(str(pull))
    if assigned:
        messages.success(
            request, " ".join(f"Assigned {who} to {', '.join(pulls)}." for who, pulls in assigned.items())
        )
    if enrolled := [str(person) for person in assigned if person.pk not in members]:
        role = pluralize(len(enrolled), "a reviewer,reviewers")
        messages.success(request, f"Added {', '.join(enrolled)} to the roster as {role}.")
    for reason, pulls in refusals.items():
        messages.error(request, f"{', '.join(pulls)} {pluralize(len(pulls), 'was,were')} left out: {reason}")
    if not assigned and not refusals:
        messages.error(request, "Select some pull requests first.")
    return go_back(request, repository.get_absolute_url())


def _selected(request: HttpRequest, repository: Repository) -> Iterator[tuple[PullRequest, str, str]]:
    """A checkbox's value is the number, then the head and the suggestion that its row showed."""
    pairs = (value.partition(":") for value in request.POST.getlist("pull"))
    shown = {int(number): rest for number, _, rest in pairs if number.isdecimal() and len(number) < 10}
    for pull in repository.pulls.filter(number__in=shown).order_by("number"):
        head, _, suggestion = shown[pull.number].partition(":")
        yield pull, head, suggestion
