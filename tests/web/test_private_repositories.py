"""Who can read a private repository on GitHub can read it here, for as long as GitHub says so."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from reviewers import identity
from reviewers.models import Person
from reviewhub.accounts.models import ApiToken, SignInLink
from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from reviewhub.pipeline.tasks import check_due_readers
from reviewhub.pulls import work
from reviewhub.pulls.models import ReadAccess, Repository
from tests.support.github import faults
from tests.support.github.messages import Response
from tests.support.github.signing_in import sign_in
from tests.support.github.syncing import add, read
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def hosted(github, settings):
    """A private repository that rita can read."""
    github.sign_in.configure(settings)
    hosted = github.create_repository(files={}, private=True)
    github.readers[hosted].add(github.account("rita"))
    return hosted


def work_on_checks():
    Job.objects.exclude(kind=work.CHECK_READER.name).delete()
    run_jobs()


def pass_time(**duration):
    ReadAccess.objects.update(checked_at=F("checked_at") - timedelta(**duration))
    check_due_readers()
    work_on_checks()


def sees(browser):
    return browser.get("/acme/widgets/roster").status_code == 200


def by_link(github, login):
    browser, person = Client(), identity.for_account(github.account(login).id, login)
    browser.get(f"/-/sign-in/{SignInLink.objects.issue(person)}")
    return browser


def test_it_shows_to_its_readers_alone_and_no_page_calls_github(github, hosted):
    hosted.commit({"README.md": "Widgets"})
    hosted.open_pull(title="The secret plan", author="ravi")
    read(add(hosted))
    browsers = {login: sign_in(github, login).client for login in ("rita", "ravi")}
    assert {request.query["scope"] for request in github.requests if request.name == "authorize"} == {"repo"}
    github.requests.clear()

    for login, browser in browsers.items():
        token = {"Authorization": f"Bearer {ApiToken.objects.issue(identity.for_handle(login))}"}
        shown = {
            "The secret plan" in browser.get("/acme/widgets/pulls?q=secret").text,
            "The secret plan" in browser.get("/acme/widgets/pull/1").text,
            "The secret plan" in browser.get("/api/v1/repos/acme/widgets/pulls", headers=token).text,
            "acme/widgets" in browser.get("/-/repositories").text,
            "acme/widgets" in browser.get("/", follow=True).text,
        }
        assert shown == {login == "rita"}
    assert not github.requests


def test_people_who_are_signed_in_are_checked_when_one_is_added_or_turns_private(github, hosted):
    rita, ravi = sign_in(github, "rita").client, sign_in(github, "ravi").client
    add(hosted)
    work_on_checks()
    assert (sees(rita), sees(ravi)) == (True, False)

    ReadAccess.objects.all().delete()  # as for a repository that was public until now
    pass_time(minutes=1)
    assert (sees(rita), sees(ravi)) == (True, False)


@pytest.mark.parametrize("is_app", [False, True])
def test_without_a_token_of_their_own_our_credential_asks(github, hosted, settings, is_app):
    if is_app:
        github.app.configure(settings)
        github.app.install(hosted)
    add(hosted)
    rita, ravi = by_link(github, "rita"), by_link(github, "ravi")
    work_on_checks()
    assert (sees(rita), sees(ravi)) == (True, False)

    # A reader takes the handle that ravi gave up, before we hear of it.
    github.account("ravi").login = "former-ravi"
    github.account("rita").login = "ravi"
    pass_time(hours=2)
    assert not sees(ravi)


def test_access_is_renewed_hourly_and_ends_with_the_right_on_github(github, hosted):
    add(hosted)
    rita = sign_in(github, "rita").client
    github.requests.clear()

    pass_time(minutes=50)
    assert not github.requests
    for _ in range(3):
        pass_time(hours=2)
    assert (sees(rita), github.api_calls) == (True, ["repository"] * 3)

    github.readers[hosted].clear()
    pass_time(hours=2)
    assert not sees(rita)


def test_access_outlasts_a_short_outage_and_lapses_in_a_long_one(github, hosted):
    add(hosted)
    rita = sign_in(github, "rita").client
    github.inject(faults.bad_gateway, on="repository")

    pass_time(hours=2)
    assert sees(rita)
    pass_time(hours=2)
    assert not sees(rita)
    assert sign_in(github, "rita").status_code == 302

    github.recover()
    pass_time(minutes=1)
    assert sees(rita)


def test_a_rate_limit_postpones_the_check(github, hosted):
    add(hosted)
    sign_in(github, "rita")
    github.inject(lambda *_: Response.refusal(429, "Slow down", {"Retry-After": "0"}))
    github.requests.clear()

    pass_time(hours=2)
    pass_time(minutes=1)

    assert github.api_calls == ["repository"]


def test_a_change_of_rights_closes_it_until_github_has_been_asked(github, hosted):
    repository = add(hosted)
    rita = sign_in(github, "rita").client

    access.forget_readers(repository)
    assert not sees(rita)
    work_on_checks()
    assert sees(rita)


def test_with_nobody_left_to_ask_it_closes(github, hosted, settings):
    add(hosted)
    rita = sign_in(github, "rita").client
    settings.GITHUB_TOKEN = ""

    rita.post("/-/account/disconnect")
    work_on_checks()

    assert not Repository.objects.visible_to(Person.objects.get(handle="rita")).exists()
