from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin

from reviewhub.web.views import errors


class NearMissMiddleware(MiddlewareMixin):
    """Helps someone who opens an address with a slash too many, or one that only takes a form."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method != "GET":
            return response
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and not response.content:
            return errors.form_only(request, allowed=response["Allow"])
        is_unknown = response.status_code == HTTPStatus.NOT_FOUND and request.resolver_match is None
        if is_unknown and is_valid_path(request.path_info.removesuffix("/")):
            path, mark, query = request.get_full_path().partition("?")
            return HttpResponseRedirect(path.removesuffix("/") + mark + query)
        return response
