"""Takes GitHub's webhooks. It answers at once: the reading is a worker's job."""

import hmac
from http import HTTPStatus
from urllib.parse import parse_qs

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from reviewhub.accounts.site import Credential
from reviewhub.pipeline.sync import webhooks


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> JsonResponse:
    (secret,) = Credential.WEBHOOK.read()
    if not secret:
        return _answer(HTTPStatus.FORBIDDEN, "Webhooks are off. Set REVIEWHUB_WEBHOOK_SECRET.")
    limit = settings.LIMITS.webhook_bytes
    body = request.read(limit + 1)  # not `request.body`, whose limit is the one for forms
    if len(body) > limit:
        return _answer(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A webhook may have {limit:,} bytes at most.")
    if not _is_signed(body, secret, request.headers.get("X-Hub-Signature-256", "")):
        detail = "The signature does not match. Give the webhook the secret in REVIEWHUB_WEBHOOK_SECRET."
        return _answer(HTTPStatus.UNAUTHORIZED, detail)
    event = request.headers.get("X-GitHub-Event", "")
    if event not in webhooks.EVENTS:
        return _answer(HTTPStatus.OK, "The signature is good. This event needs no action.")
    try:
        payload = webhooks.Payload.model_validate_json(_json_in(body, request.content_type))
    except ValidationError:
        return _answer(HTTPStatus.BAD_REQUEST, "The payload is not JSON in the shape that GitHub sends.")
    webhooks.receive(event, payload)
    return _answer(HTTPStatus.ACCEPTED, "Noted.")


def _is_signed(body: bytes, secret: str, signature: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode())


def _json_in(body: bytes, content_type: str | None) -> bytes | str:
    if content_type != "application/x-www-form-urlencoded":
        return body
    return parse_qs(body.decode(errors="replace")).get("payload", [""])[0]


def _answer(status: HTTPStatus, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)
