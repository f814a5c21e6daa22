import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from tests.support.github import graph, routes, smart_http
from tests.support.github.accounts import Account
from tests.support.github.app import App
from tests.support.github.messages import Response
from tests.support.github.oauth import SignIn
from tests.support.github.repositories import HostedRepository
from tests.support.github.server import Server


@dataclass
class Injection:
    fault: Callable
    on: str | None
    after: int
    times: float

    def strikes(self, request):
        groups = {"graphql": request.is_graphql, None: request.name != "git"}
        if not groups.get(self.on, request.name == self.on):
            return False
        self.after -= 1
        return -self.times <= self.after < 0


class GitHub:
    """Serves on a free loopback port until it is stopped."""

    def __init__(self, folder):
        self.may_triage, self.quota_left = True, 5000
        self.folder = folder
        self.token = "stand-in-token-5c1f"
        self.largest_page = 100  # Lower it to have short lists paged.
        self.repositories = []
        self.requests = []
        self._accounts = []
        self._injections = []
        self._ids = itertools.count(1001)
        self._clock_shift = timedelta()
        self.operator = Account(1, "operator")  # The holder of `token`.
        self.holders = {}  # The account behind each other token.
        self.sign_in = SignIn(self)
        self.app = App(self)
        self.readers = defaultdict(set)  # The accounts that were let into each private repository.
        self._server = Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def stop(self):
        self._server.stop()

    def create_repository(self, full_name="acme/widgets", files=None, *, private=False):
        """With one commit on `main`, or with none if `files` is an empty dictionary."""
        repository = HostedRepository(self, full_name, private=private)
        if files != {}:
            repository.commit(files or {"README.md": f"# {full_name}\n"}, "Start the project")
        self.repositories.append(repository)
        return repository

    def account(self, login, kind="User"):
        """Whoever holds the login, or else a new "User", "Bot", "Mannequin" or "Team"."""
        if isinstance(login, Account):
            return login
        for account in self._accounts:
            if (account.login, account.kind, account.is_deleted) == (login, kind, False):
                return account
        self._accounts.append(Account(self.next_id(), login, kind))
        return self._accounts[-1]

    def find_account(self, full_login):
        living = (
            account for account in (self.operator, self.app.bot, *self._accounts) if not account.is_deleted
        )
        return next((account for account in living if account.full_login.lower() == full_login.lower()), None)

    def token_of(self, login):
        token = f"stand-in-token-{self.next_id()}"
        self.holders[token] = self.account(login)
        return token

    def holder_of(self, token):
        return self.operator if token == self.token else self.holders.get(token) or self.app.holder_of(token)

    @contextmanager
    def earlier(self, **duration):
        """Turn the site's clock back, as in `with github.earlier(days=3):`."""
        self._clock_shift += timedelta(**duration)
        try:
            yield
        finally:
            self._clock_shift -= timedelta(**duration)

    def inject(self, fault, *, on=None, after=0, times=math.inf):
        """`on` is a `Request.name` or "graphql". Without it, every request to the API is struck."""
        self._injections.append(Injection(fault, on, after, times))

    def recover(self):
        self._injections.clear()

    @property
    def api_calls(self):
        return [request.name for request in self.requests if request.name != "git"]

    @property
    def points(self):
        return sum(request.points for request in self.requests)

    def now(self):
        return datetime.now(UTC) - self._clock_shift

    def next_id(self):
        return next(self._ids)

    def find(self, key):
        """A repository by its id, its name, or a former name that no other has taken."""
        key = key.lower() if isinstance(key, str) else key
        holders = (hosted for hosted in self.repositories if key in (hosted.id, hosted.full_name.lower()))
        former_holders = (hosted for hosted in self.repositories if key in hosted.former_names)
        return next(itertools.chain(holders, former_holders), None)

    def respond(self, request):
        self.requests.append(request)
        respond = partial(self._usual_response, request)
        for injection in list(self._injections):
            if injection.strikes(request):
                respond = partial(injection.fault, request, respond)
        response = respond()
        request.status = response and response.status
        return response

    def _usual_response(self, request):
        if request.name == "git":
            return smart_http.respond(self, request)
        token = request.headers.get("authorization", "").rpartition(" ")[2]
        request.account = self.holder_of(token)
        is_stranger = not request.account and not self.app.has_signed(token)
        if request.path.startswith("/api/") and is_stranger and (token or request.is_graphql):
            return Response.refusal(401, "Bad credentials")
        return graph.respond(self, request) if request.is_graphql else routes.respond(self, request)
