from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.deprecation import MiddlewareMixin


class PublicSchemeMiddleware(MiddlewareMixin):
    """Takes from REVIEWHUB_URL that a request came over https, as anyone can forge a forwarded header."""

    def process_request(self, request: HttpRequest) -> None:
        public = urlsplit(settings.PUBLIC_URL)
        if public.scheme == "https" and split_domain_port(request.get_host())[0] == public.hostname:
            request.META["wsgi.url_scheme"] = "https"
