"""Sign-in with GitHub, against the stand-in."""

import pytest
from django.apps import apps
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client

from reviewers import identity
from reviewers.models import Person, Roster
from reviewhub.accounts.models import ApiToken, GitHubToken, SignInLink
from reviewhub.clients.github.users import find_account
from reviewhub.pipeline import access
from reviewhub.workflow.actions.accounts import account_for
from tests.support.github import faults
from tests.support.github.messages import Response
from tests.support.github.signing_in import callback_for, sign_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def github(anonymous_github, settings):
    anonymous_github.sign_in.configure(settings)
    return anonymous_github


def signed_in(browser):
    user = auth.get_user(browser)
    return user if user.is_authenticated else None


def by_link(person):
    browser = Client()
    browser.get(f"/-/sign-in/{SignInLink.objects.issue(person)}")
    return browser


@pytest.mark.parametrize("is_app", [False, True])
def test_signing_in_finds_the_person_and_keeps_their_token_secret(github, is_app):
    github.sign_in.tokens_expire = is_app
    rita = identity.for_handle("Rita")

    response = sign_in(github, "rita", destination="/acme/widgets/pulls?q=turn%3A%40me")

    assert response.url == "/acme/widgets/pulls?q=turn%3A%40me"
    assert signed_in(response.client) == rita
    assert github.api_calls == ["authorize", "access_token", "user"]
    assert github.requests[0].query["scope"] == "public_repo"
    assert github.requests[0].query["code_challenge_method"] == "S256"
    assert find_account(access.github_as(rita)).id == github.account("rita").id
    assert (GitHubToken.objects.get().ends_at is not None) == is_app
    stored = [serializers.serialize("json", model._base_manager.all()) for model in apps.get_models()]
    assert "stand-in-" not in str([*stored, *(each.get_decoded() for each in Session.objects.all())])


def test_the_page_that_asked_for_a_sign_in_is_where_it_ends(github, client):
    assert 'name="next" value="/-/account"' in client.get("/-/account", follow=True).text
    assert "/-/sign-in?next=/-/rules%3Fa%3D1" in client.get("/-/rules?a=1").text

    for elsewhere in ("https://example.org/", "//example.org", "/\\example.org", "/-/sign-in", ""):
        assert sign_in(github, "rita", destination=elsewhere).url == "/"


def test_a_person_follows_their_account_and_a_freed_handle_inherits_nothing(github):
    rita = signed_in(sign_in(github, "rita").client)
    Person.objects.update(is_admin=True)
    Roster.objects.create(name="acme").members.create(person=rita, role="committer")
    github.account("rita").login = "margarita"

    newcomer = signed_in(sign_in(github, "rita").client)

    assert (newcomer.handle, newcomer.is_admin, newcomer.memberships.count()) == ("rita", False, 0)
    assert find_account(access.github_as(newcomer)).id == github.account("rita").id
    assert signed_in(sign_in(github, "margarita").client) == rita


def test_renaming_an_account_to_a_handle_in_use_here_hands_over_no_credential(github):
    eve = signed_in(sign_in(github, "eve").client)
    boss = account_for("boss", make_admin=True)
    token, link, session = ApiToken.objects.issue(boss), SignInLink.objects.issue(boss), by_link(boss)
    github.account("eve").login = "boss"

    renamed = signed_in(sign_in(github, "boss").client)

    assert (renamed, renamed.is_admin) == (eve, False)
    assert [ApiToken.objects.owner_of(token), SignInLink.objects.redeem(link), signed_in(session)] == [
        None
    ] * 3


def test_an_admin_comes_in_by_link_once_before_github_alone_will_do(github):
    admin = account_for("admin", make_admin=True)
    identity.for_account(github.account("admin").id, "admin")  # as when a sync meets the account

    refused = sign_in(github, "admin")
    assert (refused.status_code, signed_in(refused.client)) == (403, None)
    assert "reviewhub login-link admin" in refused.text
    assert not GitHubToken.objects.exists()

    sign_in(github, "admin", by_link(admin))
    assert signed_in(sign_in(github, "admin").client) == admin


def test_someone_signed_in_by_link_connects_only_their_own_account(github):
    rita = identity.for_handle("rita")
    browser = by_link(rita)
    assert "Connect GitHub" in browser.get("/-/account").text

    assert "ravi on GitHub is another account" in sign_in(github, "ravi", browser).text
    assert (list(Person.objects.all()), GitHubToken.objects.count()) == ([rita], 0)

    sign_in(github, "rita", browser)
    assert "Disconnect" in browser.get("/-/account").text

    github.account("rita").login = "margarita"
    assert sign_in(github, "rita", browser).status_code == 403

    assert "Not connected" in browser.post("/-/account/disconnect", follow=True).text
    assert (signed_in(browser), GitHubToken.objects.count()) == (rita, 0)


def test_a_callback_works_once_and_only_in_the_browser_that_began(github, client):
    callback = callback_for(github, "rita", client)

    assert "began in another browser" in Client().get(callback).text
    assert [client.get(callback).status_code for _ in range(2)] == [302, 403]
    assert client.get("/-/sign-in/github/callback").status_code == 403


@pytest.mark.parametrize(
    ("login", "step", "fault", "advice"),
    [
        (None, None, None, "You cancelled"),
        ("rita", "access_token", lambda *_: Response.json({"error": "bad"}), "CLIENT_SECRET"),
        ("rita", "access_token", lambda *_: None, "not answering"),
        ("rita", "access_token", lambda *_: Response(200, b"<html>"), "not answering"),
        (
            "rita",
            "access_token",
            lambda *_: Response.json({"access_token": 1, "expires_in": "x"}),
            "Try again",
        ),
        ("rita", "user", faults.bad_gateway, "not answering"),
        ("rita", "user", lambda *_: Response.json([]), "not answering"),
    ],
)
def test_a_failed_sign_in_says_why_and_can_be_tried_again(github, login, step, fault, advice):
    if fault:
        github.inject(fault, on=step)

    response = sign_in(github, login, destination="/-/rules")

    assert advice in response.text
    assert 'name="next" value="/-/rules"' in response.text
    assert (signed_in(response.client), Person.objects.count()) == (None, 0)


@pytest.mark.parametrize(
    ("setting", "value"), [("DEMO", True), ("GITHUB_CLIENT_ID", "")], ids=["demo", "not set up"]
)
def test_where_it_is_not_offered_it_does_not_exist(github, client, settings, setting, value):
    callback = callback_for(github, "rita", client)
    setattr(settings, setting, value)

    assert "with GitHub" not in client.get("/-/sign-in").text
    assert [client.post("/-/sign-in/github").status_code, client.get(callback).status_code] == [404, 404]
