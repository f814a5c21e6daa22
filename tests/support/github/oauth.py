"""Signing in: the consent page, and the exchange of a code or a refresh token."""

import base64
import hashlib
import html
from urllib.parse import parse_qsl, urlencode

from tests.support.github.messages import Response
from tests.support.github.routes import route


class SignIn:
    client_id = "stand-in-client"
    client_secret = "stand-in-client-secret"

    def __init__(self, site):
        self.site = site
        self.visitor = None  # The account that is signed in to GitHub. With none, consent is refused.
        self.asks_consent = False  # Else it redirects at once, as for someone who has consented before.
        self.tokens_expire = False  # As an App's do.
        self.codes = {}
        self.refresh_tokens = {}  # The account and the access token that go with each.

    def configure(self, settings):
        settings.GITHUB_CLIENT_ID, settings.GITHUB_CLIENT_SECRET = self.client_id, self.client_secret

    def issue(self, account):
        reply = {"access_token": self.site.token_of(account), "token_type": "bearer"}
        if not self.tokens_expire:
            return reply
        refresh = f"stand-in-refresh-{self.site.next_id()}"
        self.refresh_tokens[refresh] = account, reply["access_token"]
        return reply | {
            "expires_in": 28_800,
            "refresh_token": refresh,
            "refresh_token_expires_in": 15_897_600,
        }

    def revoke(self, login):
        account = self.site.account(login)
        self.site.holders = {key: held for key, held in self.site.holders.items() if held is not account}
        self.refresh_tokens = {
            key: held for key, held in self.refresh_tokens.items() if held[0] is not account
        }


@route("GET", "/login/oauth/authorize", "authorize")
def authorize(site, request):
    sign_in, query = site.sign_in, request.query
    if query["client_id"] != sign_in.client_id:
        return Response(404, b"Not Found")
    answer = {"error": "access_denied"}
    if sign_in.visitor:
        answer = {"code": f"code-{site.next_id()}"}
        sign_in.codes[answer["code"]] = sign_in.visitor, query["redirect_uri"], query.get("code_challenge")
    callback = f"{query['redirect_uri']}?{urlencode(answer | {'state': query['state']})}"
    if sign_in.asks_consent:
        page = f'<a href="{html.escape(callback)}">Authorize</a>'
        return Response(200, page.encode(), {"Content-Type": "text/html"})
    return Response(302, b"", {"Location": callback})


@route("POST", "/login/oauth/access_token", "access_token")
def exchange(site, request):
    sign_in, form = site.sign_in, dict(parse_qsl(request.body.decode()))
    if (form.get("client_id"), form.get("client_secret")) != (sign_in.client_id, sign_in.client_secret):
        reply = {"error": "incorrect_client_credentials"}
    elif form.get("grant_type") == "refresh_token":
        account, old_token = sign_in.refresh_tokens.pop(form.get("refresh_token"), (None, None))
        site.holders.pop(old_token, None)
        reply = sign_in.issue(account) if account else {"error": "bad_refresh_token"}
    else:
        account, *expected = sign_in.codes.pop(form["code"], [None])
        is_right = expected == [form["redirect_uri"], _challenge(form.get("code_verifier"))]
        reply = sign_in.issue(account) if is_right else {"error": "bad_verification_code"}
    if request.headers.get("accept") == "application/json":
        return Response.json(reply)
    return Response(200, urlencode(reply).encode(), {"Content-Type": "application/x-www-form-urlencoded"})


def _challenge(verifier):
    return verifier and base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip(
        "="
    )
