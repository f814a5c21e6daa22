"""git over HTTP, served by git's own CGI program."""

import base64
import re
import subprocess
from urllib.parse import urlencode

from tests.support.github.messages import Response
from tests.support.github.storage import ENVIRONMENT

_ROUTE = re.compile(r"/(?P<name>[^/]+/[^/]+?)(?:\.git)?(?P<service>/info/refs|/git-upload-pack)")


def respond(site, request):
    route = _ROUTE.fullmatch(request.path)
    repository = route and site.find(route["name"])
    given = request.headers.get("authorization")
    user, _, token = base64.b64decode((given or "").removeprefix("Basic ")).decode().partition(":")
    account = site.holder_of(token) if user == "x-access-token" else None
    # A stranger cannot tell a private repository from one that does not exist.
    if not account and (given or not repository or repository.private):
        return Response(401, b"", {"WWW-Authenticate": 'Basic realm="GitHub"'})
    if not repository or not repository.is_readable_by(account):
        return Response(404, b"Repository not found.")
    query = urlencode(request.query)
    if route["name"].lower() != repository.full_name.lower():
        return Response(301, b"", {"Location": f"{repository.clone_url}{route['service']}?{query}"})
    variables = {
        "GIT_PROJECT_ROOT": str(repository.storage.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
        "CONTENT_TYPE": request.headers.get("content-type", ""),
        "PATH_INFO": route["service"],
        "QUERY_STRING": query,
        "REQUEST_METHOD": request.method,
    }
    backend = subprocess.run(
        ["git", "http-backend"],
        input=request.body,
        env=ENVIRONMENT | variables,
        capture_output=True,
        check=False,
    )
    head, _, body = backend.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Response(int(headers.pop("Status", "200").split()[0]), body, headers)
