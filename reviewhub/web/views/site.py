from datetime import timedelta
from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from reviewhub.analysis.rules import RULES
from reviewhub.pulls.models import Repository
from reviewhub.web.context import THEME_COOKIE, Theme
from reviewhub.web.lookups import go_back


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        Repository.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"status": "ok"})


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    # A docstring's line breaks are only wrapping, while its blank lines end paragraphs.
    pages = [
        (rule, "\n\n".join(" ".join(part.split()) for part in rule.help.split("\n\n")))
        for rule in RULES.values()
    ]
    return render(request, "rules.html", {"rules": pages})


@require_POST
def choose_theme(request: HttpRequest) -> HttpResponse:
    response = go_back(request)
    if (theme := request.POST.get("theme")) in Theme.values:
        response.set_cookie(THEME_COOKIE, str(theme), max_age=timedelta(days=365), samesite="Lax")
    return response
