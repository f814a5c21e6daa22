"""Draws a pull request's page again around a refused form, on the tab where the form was."""

from django.http import HttpRequest, HttpResponse, QueryDict

from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page.page import PullPage
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.views.files import files_of
from reviewhub.web.views.pull import show, timeline_of
from reviewhub.web.views.roadmap import roadmap_of


def show_refusal(request: HttpRequest, pull: PullRequest, refusal: Refusal) -> HttpResponse:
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
