"""Fits django-allauth to ReviewHub. It runs the handshake; who is who, and the tokens, stay with us."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess, ProviderException
from allauth.socialaccount.providers.github.provider import GitHubProvider
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from reviewhub.accounts.site import Credential
from reviewhub.addresses import public_url
from reviewhub.clients.github.errors import GitHubError, parsing
from reviewhub.clients.github.transport import Transport
from reviewhub.clients.github.user_tokens import UserTokens
from reviewhub.clients.github.users import find_account
from reviewhub.clients.github.values import Account
from reviewhub.git.remote import is_unsafe_http
from reviewhub.pipeline import readers
from reviewhub.pulls.models import Repository
from reviewhub.workflow.actions.accounts import connect_github
from reviewhub.workflow.refusals import Refused


def is_set_up() -> bool:
    return all(Credential.SIGN_IN.read()) and not settings.DEMO and not is_unsafe_http(settings.GITHUB_URL)


def begin(request: HttpRequest, destination: str) -> str:
    """The address on GitHub that asks for the person's consent."""
    # An OAuth app asks for no more than it needs. An App has permissions of its own, and ignores this.
    scope = "repo" if Repository.objects.private_on_github().exists() else "public_repo"
    provider = _Handshake(request).get_provider()
    return str(provider.redirect(request, AuthProcess.LOGIN, next_url=destination, scope=[scope]).url)


def finish(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = OAuth2CallbackView.adapter_view(_Handshake)(request)
    return response


def sign_in_page(
    request: HttpRequest, destination: str, *, status: int = HTTPStatus.OK, **context: Any
) -> HttpResponse:
    context |= {"destination": destination, "has_github": is_set_up()}
    return render(request, "accounts/sign_in.html", context, status=status)


@contextmanager
def _as_failure_of_github() -> Iterator[None]:
    try:
        with parsing():
            yield
    except GitHubError as error:
        raise ProviderException from error


class _Login(SocialLogin):
    github_account: Account
    tokens: UserTokens


class _Handshake(GitHubOAuth2Adapter):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.authorize_url = f"{settings.GITHUB_URL}/login/oauth/authorize"
        self.access_token_url = f"{settings.GITHUB_URL}/login/oauth/access_token"
        self.headers = {"Accept": "application/json"}

    def get_provider(self) -> GitHubProvider:
        client_id, secret = Credential.SIGN_IN.read()
        app = SocialApp(
            provider=self.provider_id,
            client_id=client_id,
            secret=secret,
            settings={"oauth_pkce_enabled": True},
        )
        provider = GitHubProvider(self.request, app)
        provider.oauth2_adapter_class = _Handshake
        return provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return public_url(request, reverse("github-callback"))

    @_as_failure_of_github()
    def get_access_token_data(self, *arguments: Any, **options: Any) -> Any:
        reply = super().get_access_token_data(*arguments, **options)
        UserTokens.from_reply(reply)  # allauth would crash on a malformed one
        return reply

    @_as_failure_of_github()
    def complete_login(self, request: HttpRequest, app: SocialApp, token: object, **reply: Any) -> _Login:
        tokens = UserTokens.from_reply(reply["response"])
        account = find_account(Transport(settings.GITHUB_URL, tokens.access))
        link = SocialAccount(provider=self.provider_id, uid=str(account.id))
        login = _Login(account=link, provider=self.get_provider())
        login.github_account, login.tokens = account, tokens
        return login


class Outcomes(DefaultSocialAccountAdapter):
    """Answers in allauth's place, so that its sign-up, passwords and e-mail are never reached."""

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        assert isinstance(sociallogin, _Login)
        destination = sociallogin.state["next"]
        try:
            person = connect_github(
                sociallogin.github_account,
                sociallogin.tokens,
                visitor=request.user,
                is_returning=sociallogin.is_existing,
            )
        except Refused as refusal:
            _fail(request, destination, str(refusal), refusal.status)
        link = sociallogin.account
        SocialAccount.objects.get_or_create(provider=link.provider, uid=link.uid, defaults={"user": person})
        if request.user.is_authenticated:
            messages.success(request, "Your GitHub account is connected.")
        auth.login(request, person)
        readers.check_at_sign_in(person)
        raise ImmediateHttpResponse(HttpResponseRedirect(destination))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: object,
        error: Any = None,
        exception: Any = None,
        extra_context: Any = None,
    ) -> NoReturn:
        if not (state := extra_context.get("state")):
            _fail(request, "/", "That sign-in has expired, or began in another browser. Try again.")
        if error == AuthError.CANCELLED:
            _fail(request, state["next"], "You cancelled on GitHub, so nothing was changed.")
        # GitHub's reply may hold a token, so none of it is shown.
        if exception is None or isinstance(exception, OAuth2Error):
            problem = (
                "GitHub did not complete the sign-in. Try again. If it keeps failing, an admin should check "
                "`REVIEWHUB_GITHUB_CLIENT_SECRET` and the callback URL."
            )
        else:
            problem = "GitHub is not answering. Try again later."
        _fail(request, state["next"], problem, HTTPStatus.SERVICE_UNAVAILABLE)


def _fail(
    request: HttpRequest, destination: str, problem: str, status: int = HTTPStatus.FORBIDDEN
) -> NoReturn:
    raise ImmediateHttpResponse(sign_in_page(request, destination, status=status, problem=problem))
