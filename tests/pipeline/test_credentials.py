"""People's own tokens, and the GitHub App."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from reviewers import identity
from reviewhub.accounts.models import GitHubToken
from reviewhub.clients.github.errors import Rejected, Unavailable
from reviewhub.clients.github.oauth import SignInAgain
from reviewhub.clients.github.users import find_account
from reviewhub.git.remote import RemoteError
from reviewhub.pipeline import access
from reviewhub.workflow.refusals import Invalid
from tests.support.github import faults
from tests.support.github.messages import Response
from tests.support.github.people import connect
from tests.support.github.syncing import add, read, states

pytestmark = pytest.mark.django_db


@pytest.fixture
def rita(github, settings):
    github.sign_in.configure(settings)
    github.sign_in.tokens_expire = True
    person = identity.for_handle("rita")
    connect(github, person)
    return person


@pytest.fixture
def hosted(github, settings):
    """A private repository, with the App installed and no other credential."""
    repository = github.create_repository(private=True)
    github.app.configure(settings)
    github.app.install(repository)
    return repository


def acting_as(person):
    return find_account(access.github_as(person)).login


def let_tokens_expire():
    GitHubToken.objects.update(expires_at=timezone.now())


def test_a_stored_token_acts_as_its_owner_and_is_not_in_the_database(github, rita):
    assert acting_as(rita) == "rita"
    assert github.api_calls == ["user"]
    assert "stand-in" not in str(list(GitHubToken.objects.values()))


@pytest.mark.parametrize(("setting", "value"), [("SECRET_KEY", "new"), ("GITHUB_URL", "http://127.0.0.1:9")])
def test_with_another_key_or_host_a_token_is_asked_for_again(rita, settings, setting, value):
    original = getattr(settings, setting)
    setattr(settings, setting, value)

    assert not GitHubToken.objects.usable().exists()
    with pytest.raises(SignInAgain, match="rita must sign in with GitHub again"):
        access.github_as(rita)

    setattr(settings, setting, original)
    assert acting_as(rita) == "rita"


def test_each_refresh_saves_both_new_tokens(github, rita):
    for _ in range(2):
        let_tokens_expire()
        assert [acting_as(rita), acting_as(rita)] == ["rita", "rita"]

    assert github.api_calls.count("access_token") == 2


@pytest.mark.django_db(transaction=True)
def test_workers_that_meet_an_expired_token_refresh_it_once(github, rita):
    let_tokens_expire()
    start = threading.Barrier(3)

    def work(_):
        start.wait()
        try:
            return acting_as(rita)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as workers:
        assert list(workers.map(work, range(3))) == ["rita"] * 3
    assert github.api_calls.count("access_token") == 1


def test_an_outage_or_a_wrong_client_secret_loses_no_token(github, rita, settings):
    let_tokens_expire()
    for fault in (faults.bad_gateway, lambda request, respond: Response(200, b"<html>")):
        github.inject(fault, times=1)
        with pytest.raises(Unavailable):
            access.github_as(rita)
    settings.GITHUB_CLIENT_SECRET = "wrong"
    with pytest.raises(Rejected, match="Check REVIEWHUB_GITHUB_CLIENT_ID"):
        access.github_as(rita)

    github.sign_in.configure(settings)
    assert acting_as(rita) == "rita"


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_revoked_token_is_dropped(github, rita, has_expired):
    github.sign_in.revoke("rita")
    if has_expired:
        let_tokens_expire()

    with pytest.raises(SignInAgain):
        acting_as(rita)
    assert not GitHubToken.objects.exists()


def test_the_failure_of_a_replaced_token_spares_the_new_one(rita):
    outdated = access.github_as(rita)
    let_tokens_expire()
    access.github_as(rita)

    with pytest.raises(Unavailable):
        find_account(outdated)
    assert acting_as(rita) == "rita"


def test_only_the_account_that_withdrew_is_forgotten(github, rita):
    connect(github, identity.for_handle("ravi"))

    access.forget_token(rita.github_id)

    assert [token.person.handle for token in GitHubToken.objects.all()] == ["ravi"]


def test_an_app_reads_a_private_repository_and_its_code_with_one_token(github, hosted):
    pull = hosted.open_pull()

    repository = read(add(hosted))
    mirror = access.mirror_of(repository)
    mirror.fetch([pull.number])

    assert states(repository) == {1: "open"}
    assert repository.reads_reviews
    assert mirror.has(pull.head)
    assert github.api_calls.count("installation_token") == 1


def test_own_account_is_the_tokens_holder_or_the_apps_bot(github, settings):
    hosted = github.create_repository()
    assert access.own_account("acme/widgets").login == "operator"

    github.app.configure(settings)
    github.app.install(hosted)
    accounts = {access.own_account("acme/widgets").login for _ in range(2)}

    assert accounts == {"reviewhub[bot]"}
    assert github.api_calls.count("app") == 1


def test_an_installation_token_is_renewed_before_it_expires_and_when_it_is_refused(github, hosted):
    github.app.token_lifetime = timedelta(minutes=10)
    access.github("acme/widgets")
    github.app.token_lifetime = timedelta(hours=1)
    transport = access.github("acme/widgets")
    assert len(github.app.tokens) == 2

    github.app.tokens.clear()
    with pytest.raises(Unavailable):
        transport.get("/repos/acme/widgets")
    assert access.github("acme/widgets").get("/repos/acme/widgets").body["id"] == hosted.id


def test_a_repository_that_the_app_has_lost_says_so_and_is_no_longer_public(github, hosted):
    hosted.private = False
    repository = add(hosted)
    github.app.uninstall(hosted)
    github.app.tokens.clear()

    with pytest.raises(RemoteError, match="The App cannot fetch"):
        access.remote_of(repository).list_refs()
    repository = read(repository)

    assert "App is not installed on acme/widgets" in repository.sync.error
    assert not repository.is_public


def test_a_repository_that_leaves_the_installation_is_noticed_while_the_token_lasts(github, hosted):
    repository = add(hosted)
    github.app.uninstall(hosted)

    assert "App is not installed on acme/widgets" in read(read(repository)).sync.error


def test_each_mistake_with_an_app_names_its_remedy(github, hosted, settings):
    def refusal(name="acme/widgets"):
        with pytest.raises(Invalid) as raised:
            add(name)
        assert "token" not in str(raised.value).lower()
        return str(raised.value)

    assert "install it there" in refusal("acme/other")
    github.inject(lambda request, respond: Response.refusal(403, "Not accessible"), on="repository")
    assert "App's permissions" in refusal()
    settings.GITHUB_APP_ID = "another"
    assert "Check REVIEWHUB_GITHUB_APP_ID" in refusal()
    settings.GITHUB_APP_KEY = "key.pem"
    assert "REVIEWHUB_GITHUB_APP_KEY is not a private key" in refusal()
