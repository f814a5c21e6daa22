"""A GitHub App: its key, its installations and their tokens."""

import secrets
from datetime import timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.github.accounts import Account
from tests.support.github.messages import Response, timestamp
from tests.support.github.routes import not_found, route


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


class App:
    """`github.app.configure(settings)` makes it ReviewHub's credential; then `install` it on repositories."""

    def __init__(self, site):
        self.site = site
        self.id = str(secrets.randbelow(10**9) + 1)  # ReviewHub keeps an App's tokens, and ports repeat.
        self.bot = Account(2, "reviewhub", "Bot")
        self.token_lifetime = timedelta(hours=1)
        self.installations = {}  # The id for each repository.
        self.permissions = dict.fromkeys(["pull_requests", "issues", "checks", "actions"], "write")
        self.tokens = {}  # When each expires.

    @property
    def private_key(self):
        return _key().private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()

    def configure(self, settings):
        settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY, settings.GITHUB_TOKEN = self.id, self.private_key, ""

    def install(self, repository):
        self.installations[repository] = self.site.next_id()
        self.site.readers[repository].add(self.bot)

    def uninstall(self, repository):
        del self.installations[repository]
        self.site.readers[repository].remove(self.bot)

    def holder_of(self, token):
        return self.bot if token in self.tokens and self.site.now() < self.tokens[token] else None

    def has_signed(self, token):
        if token.count(".") != 2:
            return False
        try:
            claims = jwt.decode(token, _key().public_key(), ["RS256"], issuer=self.id)
        except jwt.PyJWTError:
            return False
        return claims["exp"] <= self.site.now().timestamp() + 600


def app_route(method, pattern, name):
    """For the App itself, and not for its installations. The handler gets the App."""

    def register(handler):
        def check(site, request, **groups):
            if not site.app.has_signed(request.headers.get("authorization", "").rpartition(" ")[2]):
                return Response.refusal(401, "A JSON web token could not be decoded")
            return handler(site.app, **groups)

        return route(method, f"/api/v3{pattern}", name)(check)

    return register


@app_route("GET", "/app", "app")
def get_app(app):
    return Response.json({"id": int(app.id), "slug": app.bot.login})


@app_route("GET", "/repos/(?P<full_name>[^/]+/[^/]+)/installation", "installation")
def get_installation(app, full_name):
    found = app.installations.get(app.site.find(full_name))
    return (
        Response.json({"id": found, "suspended_at": None, "permissions": app.permissions})
        if found
        else not_found()
    )


@app_route("POST", r"/app/installations/(?P<number>\d+)/access_tokens", "installation_token")
def create_token(app, number):
    if int(number) not in app.installations.values():
        return not_found()
    token = f"stand-in-installation-{app.site.next_id()}"
    app.tokens[token] = app.site.now() + app.token_lifetime
    return Response.json({"token": token, "expires_at": timestamp(app.tokens[token])}, 201)
