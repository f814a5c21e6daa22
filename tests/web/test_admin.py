import re

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.apps import apps
from django.test import Client

from reviewers import identity
from reviewers.models import Person, Roster
from reviewhub.accounts.models import SiteSettings
from reviewhub.accounts.site import Credential
from reviewhub.pipeline import access
from reviewhub.pulls.models import Event, Repository
from reviewhub.workflow.actions import reviews
from tests.support.github import people, syncing
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.project import BROKEN_IMPORT, NAME
from tests.support.slack import add_channel, an_admin, expedite
from tests.support.stored import StoredRepository, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def browser(client):
    client.force_login(an_admin())
    return client


def test_a_token_entered_here_reads_a_private_repository_and_is_never_shown(github, browser, settings):
    settings.GITHUB_TOKEN = ""
    hosted = github.create_repository(private=True)
    page = Page.at(browser, "/-/github")
    assert "Copy it again" in page.press("Save: use a token", GITHUB_TOKEN="two words").text

    saved = page.press("Save: use a token", GITHUB_TOKEN=f" {github.token}\n")

    assert syncing.read(syncing.add(hosted)).reads_reviews
    assert github.token not in saved.html + str(SiteSettings.objects.values().get())
    saved.press("Remove: token or App")
    assert not access.has_credential()
    assert Event.objects.last().text == "Token or App: removed"

    settings.GITHUB_TOKEN = "from-the-environment"
    assert "Save: use a token" not in Page.at(browser, "/-/github").buttons
    assert "The environment sets this" in page.press("Save: use a token", GITHUB_TOKEN="other").text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n"])
def test_an_apps_key_is_taken_as_it_is_pasted(anonymous_github, browser, line_end):
    app, page = anonymous_github.app, Page.at(browser, "/-/github")
    app.install(anonymous_github.create_repository())
    page.press("Save: enter a secret", WEBHOOK_SECRET="long enough to be safe".replace(" ", "-"))
    cut = page.press("Save: use a GitHub App", GITHUB_APP_ID=app.id, GITHUB_APP_KEY=app.private_key[:200])
    assert "This is no private key" in cut.text
    assert app.private_key[40:90] not in cut.html

    pasted = "\ufeff" + app.private_key.replace("\n", line_end)
    page.press("Save: use a GitHub App", GITHUB_APP_ID=app.id, GITHUB_APP_KEY=pasted)

    assert access.own_account(NAME).login.endswith("[bot]")
    assert Credential.WEBHOOK.read() == ("long-enough-to-be-safe",)


def test_a_key_that_no_app_can_have_is_refused(anonymous_github, browser):
    key = Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())

    refused = browser.post("/-/github/app", {"GITHUB_APP_ID": "1", "GITHUB_APP_KEY": key.decode()})

    assert "another kind of key" in refused.text
    assert not SiteSettings.objects.exists()


def test_sign_in_and_webhooks_follow_what_is_entered(browser):
    def state():
        webhook = Client().post("/-/webhook", {}, content_type="application/json")
        return "Sign in with GitHub" in Client().get("/-/sign-in").text, webhook.status_code

    assert state() == (False, 403)
    page = Page.at(browser, "/-/github")
    assert page.press("Save: enter a secret", WEBHOOK_SECRET="short").status == 422
    page.press("Save: enter a secret", WEBHOOK_SECRET="0123456789abcdef")
    page.press("Save: enter a client", GITHUB_CLIENT_ID="id", GITHUB_CLIENT_SECRET="secret")
    assert state() == (True, 401)


def test_admins_links_bots_and_anonymous_reading(anonymous_github, browser):
    stored = StoredRepository()
    pull = stored.open(1)
    reviews.mark_ready(pull.pk, actor=person("reviewer"), seen_head=pull.head, note="")
    page = Page.at(browser, "/-/access")

    assert "is the only admin" in page.press("Remove admin from the admins").text
    assert "is not a GitHub handle" in page.press("Make an admin", handle="<b>").text
    page.press("Make an admin", handle="@Second").press("Remove admin from the admins")
    assert Person.objects.get(is_admin=True).handle == "Second"
    browser.force_login(person("second"))

    link = re.search(r"/-/sign-in/[\w-]{20,}", page.press("Make a link", handle="committer").html)[0]
    (guest := Client()).get(link)
    assert "committer" in guest.get("/-/account").text
    people.connect(anonymous_github, person("committer"))
    assert "signs in with GitHub" in page.press("Make a link", handle="committer").text

    page.press("Count as a bot", handle="reviewer")
    run_jobs()
    assert stored.pull(1).stage == "needs_reviewer"

    assert Client().get(f"/api/v1/repos/{NAME}/pulls").status_code == 200
    page.press("Require signing in")
    assert Client().get(f"/api/v1/repos/{NAME}/pulls").status_code == 401
    assert Client().get(f"/{NAME}/pulls").status_code != 200


def test_an_admin_whose_handle_has_passed_to_another_account_can_be_removed(browser):
    former = identity.for_account(7, "second")
    Person.objects.filter(pk=former.pk).update(is_admin=True, is_machine_user=True)
    identity.for_account(8, "second")

    Page.at(browser, "/-/access").press("Remove second from the admins").press("Remove second from the bots")

    former.refresh_from_db()
    assert (former.handle, former.is_admin, former.is_machine_user) == ("", False, False)


def test_the_demo_takes_no_credential(browser, settings):
    settings.DEMO = True

    refused = browser.post("/-/github/token", {"GITHUB_TOKEN": "real"})

    assert "The demo holds nothing real" in refused.text
    assert not SiteSettings.objects.exists()


def test_a_removed_repository_leaves_no_row_and_frees_its_name(project, browser):
    add_channel(project.repository, "http://127.0.0.1:9/services/T/B/x")
    pull = project.open(1, BROKEN_IMPORT)
    reviews.mark_ready(expedite(pull).pk, actor=person("reviewer"), seen_head=pull.head, note="Known")
    page = Page.at(browser, f"/{NAME}/settings")
    assert f"Type {NAME} to confirm." in page.press("Remove for good", name="widgets").text

    page.press("Remove for good", name=NAME)

    assert browser.get(f"/{NAME}/pulls").status_code == 404
    assert "#1" not in project.browser_of("committer").get("/-/inbox").text
    run_jobs()
    left = [each for label in ("pulls", "jobs") for each in apps.get_app_config(label).get_models()]
    assert [each for each in (*left, Roster) if each._base_manager.exists()] == []
    syncing.add(project.git.path)
    assert not Repository.objects.get().roster.members.exists()
