from datetime import timedelta
from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from reviewhub.accounts.models import ApiToken
from reviewhub.operations import metrics
from reviewhub.operations.health import services
from reviewhub.pulls.models import Repository
from reviewhub.web.context import THEME_COOKIE, Theme
from reviewhub.web.lookups import go_back
from reviewhub.workflow.policy import why_not_administer


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        Repository.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"status": "ok"})


@require_safe
def readiness(request: HttpRequest) -> HttpResponse:
    """Anyone may ask, so it gives no details."""
    results = services.essentials()
    is_ready = not any(result.has_failed for result in results)
    checks = {result.subject.lower(): result.verdict for result in results}
    return JsonResponse(
        {"status": "ok" if is_ready else "not ready", "checks": checks},
        status=HTTPStatus.OK if is_ready else HTTPStatus.SERVICE_UNAVAILABLE,
    )


@require_safe
def prometheus(request: HttpRequest) -> HttpResponse:
    """For admins alone, as it names private repositories."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    owner = ApiToken.objects.owner_of(token) if scheme.lower() == "bearer" else None
    if why_not_administer(owner or request.user):
        detail = {"detail": "Send an admin's API token as `Authorization: Bearer TOKEN`."}
        return JsonResponse(detail, status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(metrics.as_text(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@require_POST
def choose_theme(request: HttpRequest) -> HttpResponse:
    response = go_back(request)
    if (theme := request.POST.get("theme")) in Theme.values:
        response.set_cookie(THEME_COOKIE, str(theme), max_age=timedelta(days=365), samesite="Lax")
    return response
