"""Draws a page again around a form that was refused."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from reviewhub.pulls.models import Issue, PullRequest
from reviewhub.web.issue_page.page import IssuePage
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.views.files import files_of
from reviewhub.web.views.pull import show, timeline_of
from reviewhub.web.views.roadmap import roadmap_of


def show_on_pull(request: HttpRequest, pull: PullRequest, refusal: Refusal) -> HttpResponse:
    """On the tab where the form was."""
    page, address = PullPage(pull, request.user, refusal), pull.get_absolute_url()
    path, _, query = request.POST.get("next", "").partition("#")[0].partition("?")
    tab = path.partition(f"/pull/{pull.number}/")[2].partition("/")[0]
    if tab == "files":
        context = files_of(page, QueryDict(query).get("since", ""))
        return show(request, page, "files", here=f"{address}/files{context['query']}", **context)
    if tab == "activity":
        return show(request, page, "activity", here=f"{address}/activity", timeline=timeline_of(page))
    if tab == "roadmap":
        return show(request, page, "roadmap", here=f"{address}/roadmap", **roadmap_of(page))
    return show(request, page, "findings", here=address)


def show_on_issue(request: HttpRequest, issue: Issue, refusal: Refusal) -> HttpResponse:
    context = {
        "page": IssuePage(issue, request.user, refusal),
        "issue": issue,
        "repository": issue.repository,
        "refusal": refusal,
        "typed": refusal.form.data,
        "here": issue.get_absolute_url(),
    }
    return render(request, "issues/issue.html", context, status=refusal.status)
