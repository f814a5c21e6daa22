"""Carries requests from a loopback socket to a site, and its responses back."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.github import routes
from tests.support.github.messages import Request


class Server(ThreadingHTTPServer):
    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = site
        self.crashes = []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
        if self.crashes:
            raise self.crashes.pop()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        request = self._request()
        try:
            response = self.server.site.respond(request)
        except Exception as crash:
            # The product would take it for a network fault, and the test might pass.
            self.server.crashes.append(crash)
            raise
        if response is None:
            return
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": len(response.body)}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(response.body)

    do_DELETE = do_PATCH = do_POST = do_PUT = do_GET  # noqa: N815

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.site.now().timestamp())

    def log_message(self, *arguments):
        pass

    def _request(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request("git", self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        if request.is_graphql:
            content = json.loads(body)
            request.name, request.query = (
                re.search(r"(?:query|mutation) (\w+)", content["query"])[1],
                content["variables"],
            )
        elif found := routes.match(request)[0]:
            request.name = found.name
        elif url.path.startswith("/api/"):
            request.name = "unknown"
        return request
