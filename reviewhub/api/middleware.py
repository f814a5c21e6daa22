from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from reviewhub.api.urls import api


class WrongMethodMiddleware(MiddlewareMixin):
    """Django Ninja answers a wrong method in plain text, before any exception handler of ours."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_ours = request.resolver_match and request.resolver_match.namespace == api.urls_namespace
        if not is_ours or response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
            return response
        allowed = response["Allow"]
        detail = f"This route takes {allowed}, not {request.method}."
        return JsonResponse({"detail": detail}, status=response.status_code, headers={"Allow": allowed})
