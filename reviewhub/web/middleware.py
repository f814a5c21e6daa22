import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import urlsplit

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin

from reviewhub.operations.metrics import REQUEST_SECONDS
from reviewhub.web.views import errors

logger = logging.getLogger(__name__)


class PublicSchemeMiddleware(MiddlewareMixin):
    """Takes from REVIEWHUB_URL that a request came over https, as anyone can forge a forwarded header."""

    def process_request(self, request: HttpRequest) -> None:
        public = urlsplit(settings.PUBLIC_URL)
        if public.scheme == "https" and split_domain_port(request.get_host())[0] == public.hostname:
            request.META["wsgi.url_scheme"] = "https"


class TimingMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = self._get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else ""
        REQUEST_SECONDS.labels(view, f"{response.status_code // 100}xx").observe(time.perf_counter() - began)
        return response


class OutageMiddleware(MiddlewareMixin):
    """A database that is away is no fault of ours, and trying again soon may well work."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, InterfaceError | OperationalError):
            return None
        logger.warning("The database did not answer: %s", " ".join(str(exception).split()))
        return errors.database_away(request)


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
