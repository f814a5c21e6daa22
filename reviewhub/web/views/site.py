from datetime import timedelta
from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe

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


@require_POST
def choose_theme(request: HttpRequest) -> HttpResponse:
    response = go_back(request)
    if (theme := request.POST.get("theme")) in Theme.values:
        response.set_cookie(THEME_COOKIE, str(theme), max_age=timedelta(days=365), samesite="Lax")
    return response
