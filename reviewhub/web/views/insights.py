"""The lead's view. Whoever may see the queue may see it, since it only counts what the queue lists."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from reviewhub.errors import BadInput
from reviewhub.insights.scope import PERIODS, Scope, read_days
from reviewhub.insights.spreadsheets import as_csv
from reviewhub.insights.tabs import TABS, Tab
from reviewhub.web.charts import Drawing
from reviewhub.web.downloads import download
from reviewhub.web.lookups import get_repository


@require_safe
def first_tab(request: HttpRequest, full_name: str) -> HttpResponse:
    return redirect("insights-tab", get_repository(request, full_name).full_name, next(iter(TABS)))


@require_safe
def tab(request: HttpRequest, full_name: str, slug: str) -> HttpResponse:
    context = tab_context(request, full_name, slug)
    return render(request, [f"insights/{slug}.html", "insights/base.html"], context)


@require_safe
def figure_csv(request: HttpRequest, full_name: str, slug: str, key: str) -> HttpResponse:
    scope = get_scope(request, full_name)
    for figure in _get_tab(slug).figures(scope):
        if figure.key == key:
            return download(as_csv(figure), f"{slug}-{key}-{scope.today}.csv", "text/csv")
    raise Http404


def tab_context(request: HttpRequest, full_name: str, slug: str) -> dict[str, Any]:
    scope, current = get_scope(request, full_name), _get_tab(slug)
    figures = current.figures(scope)
    return {
        "repository": scope.repository,
        "scope": scope,
        "periods": PERIODS,
        "tabs": TABS.values(),
        "tab": current,
        "drawings": {figure.key: Drawing(figure, scope.repository) for figure in figures},
        "warnings": dict.fromkeys(warning for figure in figures for warning in figure.warnings),
    }


def get_scope(request: HttpRequest, full_name: str) -> Scope:
    repository = get_repository(request, full_name)
    try:
        return Scope(repository, request.user, read_days(request.GET.get("days", "")))
    except BadInput as error:
        raise BadRequest(str(error)) from error


def _get_tab(slug: str) -> Tab:
    if slug not in TABS:
        raise Http404
    return TABS[slug]
