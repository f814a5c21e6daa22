"""Webhooks, as GitHub makes them."""

import hmac
import json
from urllib.parse import urlencode

SECRET = "It's a Secret to Everybody"


def signed(event, payload, *, as_form=False, secret=SECRET):
    """The body and the headers. `payload` is a dictionary, or the body itself."""
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    if as_form:
        body = urlencode({"payload": body}).encode()
    return body, {
        "Content-Type": "application/x-www-form-urlencoded" if as_form else "application/json",
        "X-GitHub-Event": event,
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }


def about_repository(hosted, **more):
    return {"repository": {"id": hosted.id, "full_name": hosted.full_name}, **more}


def about_pull(pull, action="edited"):
    described = {"number": pull.number, "title": pull.title, "state": pull.state.lower()}
    return about_repository(pull.repository, action=action, pull_request=described)


def about_check(hosted, commit):
    return about_repository(hosted, action="completed", check_run={"head_sha": commit, "pull_requests": []})
