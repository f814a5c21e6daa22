from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

from reviewhub.api import (
    actions,
    assigning,
    inbox,
    insights,
    issue_actions,
    issues,
    model_review,
    own_findings,
    package,
    pulls,
    related,
    rescue,
    roadmap,
    rule_health,
    uploads,
)
from reviewhub.api.auth import Bearer
from reviewhub.errors import BadInput
from reviewhub.workflow.refusals import Refused


class ObjectParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        """Or else a list or a number would pass for a body whose fields are all optional."""
        return dict(**super().parse_body(request))


# Its page of documentation would load scripts from another host; the OpenAPI description stays.
api = NinjaAPI(title="ReviewHub", version="1", auth=Bearer(), parser=ObjectParser(), docs_url=None)
for module in (
    pulls,
    actions,
    inbox,
    assigning,
    package,
    roadmap,
    own_findings,
    uploads,
    model_review,
    related,
    issues,
    issue_actions,
    insights,
    rescue,
    rule_health,
):
    api.add_router("", module.router)


def _refuse(status: int, detail: str) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
    return JsonResponse({"detail": detail}, status=status, headers=headers)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return _refuse(refusal.status, str(refusal))


@api.exception_handler(BadInput)
def _bad_search(request: HttpRequest, error: BadInput) -> HttpResponse:
    return _refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))


@api.exception_handler(RequestDataTooBig)
def _too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return _refuse(HTTPStatus.UNPROCESSABLE_ENTITY, "The request is too large. Shorten its text.")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (f"{each['loc'][-1]}: {each['msg']}".replace("data:", "body:", 1) for each in error.errors)
    return _refuse(HTTPStatus.UNPROCESSABLE_ENTITY, f"{'; '.join(problems)}.")


@api.exception_handler(HttpError)
def _http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if error.status_code == HTTPStatus.BAD_REQUEST:
        return _refuse(HTTPStatus.UNPROCESSABLE_ENTITY, "The body must be a JSON object.")
    return _refuse(error.status_code, str(error))


@csrf_exempt
def _unknown_route(request: HttpRequest) -> HttpResponse:
    return _refuse(HTTPStatus.NOT_FOUND, "There is no such route. /api/v1/openapi.json lists them.")


urlpatterns = [path("", api.urls), re_path(r"^repos\b", _unknown_route)]
