from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewhub.pulls.models import Event
from reviewhub.web.lookups import get_pull
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.pull_page.writes import Write


@require_safe
def findings(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    return show(request, PullPage(get_pull(request, full_name, number), request.user), "findings")


@require_safe
def activity(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    return show(request, page, "activity", timeline=timeline_of(page))


def timeline_of(page: PullPage) -> list[tuple[Event, Write | None]]:
    events = page.pull.events.select_related("actor", "person", "review").prefetch_related(
        "review__inline_comments"
    )
    return [(event, page.writes.by_event.get(event.pk)) for event in events]


def show(request: HttpRequest, page: PullPage, tab: str, template: str = "", **context: Any) -> HttpResponse:
    if request.headers.get("X-Shown") == page.version:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # a poll that finds nothing new redraws nothing
    context |= {"page": page, "pull": page.pull, "repository": page.pull.repository, "tab": tab}
    if page.refusal:
        context |= {"refusal": page.refusal, "typed": page.refusal.form.data}
    status = page.refusal.status if page.refusal else None
    return render(request, template or f"pull/{tab}.html", context, status=status)
