from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewhub.insights import rescue
from reviewhub.insights.spreadsheets import as_csv
from reviewhub.pulls.promises import TO_RESCUE, Promise
from reviewhub.web.downloads import download
from reviewhub.web.rescue_page import SHORT_NAMES, RescuePage
from reviewhub.web.views.insights import get_scope, tab_context
from reviewhub.web.views.queue import BEST_SUGGESTION


@require_safe
def tab(request: HttpRequest, full_name: str) -> HttpResponse:
    context = tab_context(request, full_name, "promises")
    page = RescuePage(context["scope"], _chosen_promise(request), request.GET.get("page"))
    context |= {
        "rescue": page,
        "policy": page.policy,
        "promises": SHORT_NAMES,
        "members": context["repository"].roster.members.active().colleagues,
        "best_suggestion": BEST_SUGGESTION,
    }
    return render(request, "insights/promises.html", context)


@require_safe
def rescue_csv(request: HttpRequest, full_name: str) -> HttpResponse:
    scope = get_scope(request, full_name)
    figure = rescue.as_figure(scope, _chosen_promise(request))
    return download(as_csv(figure), f"promises-rescue-{scope.today}.csv", "text/csv")


def _chosen_promise(request: HttpRequest) -> Promise | None:
    name = request.GET.get("promise")
    if name and name not in TO_RESCUE:
        raise BadRequest(f"`promise` must be one of {', '.join(TO_RESCUE)}.")
    return Promise(name) if name else None
