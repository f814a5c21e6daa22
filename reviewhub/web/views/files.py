"""The Files tab: the whole change, or with `?since=HEAD` only the author's edits since then."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from reviewers.models import Person
from reviewhub.pulls.models import ChangedFile, ComparedFile
from reviewhub.web import diffs
from reviewhub.web.lookups import get_pull, go_back
from reviewhub.web.pull_page.forms import ViewedForm
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.templatetags.links import anchor, pull_url
from reviewhub.web.views.pull import show
from reviewhub.workflow.actions import attention
from reviewhub.workflow.refusals import Refused


@require_safe
def listing(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    page = PullPage(get_pull(request, full_name, number), request.user)
    return show(request, page, "files", **files_of(page, request.GET.get("since", "")))


def files_of(page: PullPage, since: str) -> dict[str, Any]:
    edits = page.reading.edits_since(since) if since else None
    if edits:
        rows = edits.comparison.files.defer("patch") if edits.comparison else ()
        views = diffs.lay_out(rows, page.findings)
    else:
        views = diffs.lay_out(
            ChangedFile.objects.filter(revision=page.pull.revision_id).defer("patch"), page.findings
        )
    diffs.unfold_what_fits(views, ComparedFile if edits else ChangedFile, page.reading.viewed)
    return {"file_views": views, "edits": edits, "query": _query(since)}


@require_safe
@vary_on_headers("HX-Request", "X-Shown")
def one_file(request: HttpRequest, full_name: str, number: int, file_id: int) -> HttpResponse:
    pull, query = get_pull(request, full_name, number), _query(request.GET.get("since", ""))
    file: diffs.StoredFile | None
    if query:
        # A push replaces the comparison, and its files go with it.
        file = ComparedFile.objects.filter(comparison__revision=pull.revision_id, pk=file_id).first()
        is_current = file is not None
    else:
        # Any revision's: the reader keeps seeing the one that they opened.
        file = get_object_or_404(ChangedFile, revision__pull=pull, pk=file_id)
        is_current = file.revision_id == pull.revision_id
    if not is_current and not _wants_fragment(request):
        return redirect(pull_url("pull-files", pull) + query)
    if file is None:
        return HttpResponseClientRefresh()
    page = PullPage(pull, request.user)
    (view,) = diffs.lay_out([file], page.findings if is_current else [])
    view.load(file.patch)
    if _wants_fragment(request):
        return render(request, "pull/files.html#diff", {"view": view, "page": page, "pull": pull})
    return show(request, page, "files", file_views=[view], is_one_file=True, query=query)


@require_POST
def mark_viewed(request: HttpRequest, full_name: str, number: int) -> HttpResponse:
    pull = get_pull(request, full_name, number)
    tab = pull_url("pull-files", pull)
    if not isinstance(request.user, Person):
        return HttpResponseClientRefresh() if _wants_fragment(request) else redirect_to_login(tab)
    try:
        said = ViewedForm(request.POST).parsed()
        path, head, is_viewed = said["path"], said["head"], said["viewed"]
        attention.mark_viewed(pull.pk, actor=request.user, path=path, seen_head=head, is_viewed=is_viewed)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return HttpResponseClientRefresh() if _wants_fragment(request) else go_back(request, tab)
    if _wants_fragment(request):
        page = PullPage(pull, request.user)
        context = {"page": page, "pull": pull, "path": path, "head": head, "is_viewed": is_viewed}
        return render(request, "pull/viewed.html", context)
    return redirect(f"{go_back(request, tab).url}#{anchor(path)}")


def _query(since: str) -> str:
    return f"?{urlencode({'since': since})}" if since else ""


def _wants_fragment(request: HttpRequest) -> bool:
    """A poll comes from htmx too, but picks its parts from the whole page."""
    return "HX-Request" in request.headers and "X-Shown" not in request.headers
