from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from reviewhub.pulls.models import Event, InlineComment
from reviewhub.web.lookups import get_pull, get_repository
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.pull_page.writes import Write


@require_safe
def findings(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    try:
        pull = get_pull(request, full_name, number)
    except Http404:  # As on GitHub, where the two share their numbers.
        return redirect(get_object_or_404(get_repository(request, full_name).issues.present(), number=number))
    return show(request, PullPage(pull, request.user), "findings")


@require_safe
def activity(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    return show(request, page, "activity", timeline=timeline_of(page))


def timeline_of(page: PullPage) -> list[tuple[Event, Write | None]]:
    events = page.pull.events.select_related("actor", "person", "review").prefetch_related(
        "review__inline_comments"
    )
    sent = {
        (event.actor_id, comment.path)
        for event in events
        if event.review
        for comment in event.review.inline_comments.all()
    }
    # Findings are listed under their review, so GitHub's copies of them are left out.
    return [
        (event, page.writes.by_event.get(event.pk))
        for event in events
        if not ((event.actor_id, event.subject) in sent and event.text.endswith(InlineComment.ENDING))
    ]


def show(request: HttpRequest, page: PullPage, tab: str, template: str = "", **context: Any) -> HttpResponse:
    if request.headers.get("X-Shown") == page.version:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # a poll that finds nothing new redraws nothing
    context |= {"page": page, "pull": page.pull, "repository": page.pull.repository, "tab": tab}
    if page.refusal:
        context |= {"refusal": page.refusal, "typed": page.refusal.form.data}
    status = page.refusal.status if page.refusal else None
    return render(request, template or f"pull/{tab}.html", context, status=status)
