from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from reviewhub.pulls.models import ChangedFile, PullRequest
from reviewhub.web import diffs
from reviewhub.web.lookups import get_pull
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.pull_page.refusal import Refusal


@require_safe
def findings(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    return show(request, PullPage(get_pull(request, full_name, number), request.user), "findings")


@require_safe
def files(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    views = diffs.lay_out(
        ChangedFile.objects.filter(revision=page.pull.revision_id).defer("patch"), page.findings
    )
    diffs.unfold_what_fits(views)
    return show(request, page, "files", file_views=views)


@require_safe
@vary_on_headers("HX-Request")
def one_file(request: HttpRequest, full_name: str, number: int, file_id: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    # Any revision's: the reader keeps seeing the one that they opened.
    file = get_object_or_404(ChangedFile, revision__pull=page.pull, pk=file_id)
    is_current = file.revision_id == page.pull.revision_id
    if not is_current and "HX-Request" not in request.headers:
        return redirect("pull-files", full_name, number)
    (view,) = diffs.lay_out([file], page.findings if is_current else [])
    view.load(file.patch)
    if "HX-Request" in request.headers:
        return render(request, "pull/files.html#diff", {"view": view, "page": page, "pull": page.pull})
    return show(request, page, "files", file_views=[view], is_one_file=True)


@require_safe
def activity(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    return show(
        request, page, "activity", events=page.pull.events.select_related("actor", "person", "review")
    )


def show_refusal(request: HttpRequest, pull: PullRequest, refusal: Refusal) -> HttpResponse:
    page = PullPage(pull, request.user)
    return show(request, page, "findings", refusal.status, refusal=refusal.reason, typed=request.POST)


def show(
    request: HttpRequest, page: PullPage, tab: str, status: HTTPStatus = HTTPStatus.OK, **context: Any
) -> HttpResponse:
    if request.headers.get("X-Shown") == page.version:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # a poll that finds nothing new redraws nothing
    context |= {"page": page, "pull": page.pull, "repository": page.pull.repository, "tab": tab}
    return render(request, f"pull/{tab}.html", context, status=status)
