import pytest

from reviewhub.jobs.models import Job
from reviewhub.pulls.models import Event, SlackChannel, SlackMessage, SlackWebhook
from tests.support.nominating import nominate, repository_with_committers
from tests.support.pages import Page
from tests.support.slack import SITE, TOKEN, Clock, SlackServer, add_channel, an_admin, expedite, states
from tests.support.stored import StoredRepository, browser_of, hand_off

SLACK = "/acme/widgets/settings/slack"


@pytest.fixture
def slack():
    with SlackServer() as server:
        yield server


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def admin(db):
    an_admin()
    return browser_of("admin")


def test_a_channel_is_added_tested_changed_and_removed_and_its_address_never_shows(admin, slack, clock):
    repository = StoredRepository().repository
    core = repository.roster.sigs.create(name="Core")
    form = Page.at(admin, "/acme/widgets/settings").follow("Set up Slack").follow("Add a channel")

    added = form.press("Save", name="pr-reviews", url=slack.url(), time_zone="america/new york")
    assert "#pr-reviews" in added.text
    assert "The daily digest at 09:00 America/New_York" in added.text
    assert states() == []

    waiting = added.press("Send a test to #pr-reviews")
    assert "hx-trigger" in waiting.html
    clock.send_all()
    assert slack.texts() == ["This is a test. ReviewHub can post here for acme/widgets."]

    changed = added.follow("Change #pr-reviews").press("Save", feeds=["ready"], sigs=[core.pk])
    assert "Ready for a committer · Questions for Core" in changed.text
    assert "Sent" in changed.text
    assert SlackChannel.objects.get().next_digest_at is None

    form, log = changed.follow("Change #pr-reviews"), Page.at(admin, "/acme/widgets/settings/log")
    assert "Added the Slack channel #pr-reviews" in log.text
    rows = [list(model.objects.values()) for model in (SlackWebhook, SlackChannel, SlackMessage, Event, Job)]
    assert TOKEN not in f"{rows}{added.html}{changed.html}{form.html}{log.html}"

    assert "Slack is off" in form.press("Remove").text
    assert not SlackWebhook.objects.exists()


def test_each_mistake_is_named_and_what_was_typed_stays_but_for_the_address(admin, slack):
    add_channel(StoredRepository().repository, slack.url())
    form = Page.at(admin, f"{SLACK}/channels/add")

    wrong = form.press("Save", name="a b", url=f"see {TOKEN}", time_zone="../Mars", digest_time="25:00")
    twice = form.press("Save", name="#again", url=slack.url())

    assert (wrong.status, twice.status, SlackChannel.objects.count()) == (422, 422, 1)
    for words in (
        "such as #pr-reviews",
        "A webhook's address looks like",
        "Name a time zone",
        "a valid time",
    ):
        assert words in wrong.text
    assert "here already, as #reviews" in twice.text
    assert 'value="#again"' in twice.html
    assert TOKEN not in wrong.html + twice.html


def test_a_dead_channel_is_shown_and_a_new_webhook_lets_its_message_be_retried(admin, slack, clock):
    stored = StoredRepository()
    add_channel(stored.repository, slack.url())
    slack.answer(410, "channel_is_archived")
    expedite(stored.open(1))
    clock.send_all()

    page = Page.at(admin, "/acme/widgets/settings")
    assert "#reviews is not working" in page.text
    page = page.follow("Channels and messages")
    assert "The channel has been archived" in page.text

    page = (
        page.follow("Change #reviews").press("Save", url=slack.url("new"), feeds=["expedites"]).press("Retry")
    )
    clock.send_all()

    assert "Not working" not in page.text
    assert (len(slack.texts("new")), SlackWebhook.objects.count()) == (1, 1)


def test_after_a_change_of_secret_key_the_address_must_be_entered_again(admin, slack, clock, settings):
    stored = StoredRepository()
    add_channel(stored.repository, slack.url())
    settings.SECRET_KEY = "another"
    expedite(stored.open(1))
    clock.send_all()

    page = Page.at(browser_of("admin"), SLACK).press("Retry")
    assert "another secret key. Enter it again first" in page.text
    assert page.follow("Change #reviews").press("Save").status == 422

    page.follow("Change #reviews").press("Save", url=slack.url(), feeds=["expedites"]).press("Retry")
    clock.send_all()
    assert states() == ["sent"]


def test_an_admin_who_is_no_committer_cannot_tell_that_a_nomination_exists(admin):
    repository = repository_with_committers()
    add_channel(repository, "http://127.0.0.1:9/unused")

    def seen():
        pages = [Page.at(admin, SLACK + path) for path in ("", "/preview")]
        return [(page.text, "hx-trigger" in page.html) for page in pages]

    before = seen()
    nominate(repository, "cam")
    assert seen() == before
    SlackMessage.objects.update(state="failed")
    admin.post(f"{SLACK}/messages/{SlackMessage.objects.get().pk}/retry")
    assert states() == ["failed"]

    repository.roster.members.create(person=an_admin(), role="committer")
    assert "Nomination made: cam" in Page.at(admin, SLACK).text


def test_the_preview_needs_no_webhook_and_warns_of_what_matters(admin, settings):
    stored = StoredRepository(is_public=False)
    thin = Page.at(admin, f"{SLACK}/preview")
    assert thin.text.count("A made-up example") == 4
    assert "REVIEWHUB_URL is not set" in thin.text
    assert "This repository is private" in thin.text

    settings.PUBLIC_URL = SITE
    expedite(hand_off(stored.open(1, title="<script>Fix it</script>")))
    full = Page.at(admin, f"{SLACK}/preview")

    assert full.text.count("A made-up example") == 2
    assert full.links["#1 <script>Fix it</script>"] == f"{SITE}/acme/widgets/pull/1"
    assert "REVIEWHUB_URL" not in full.text
    assert states() == []


def test_the_demo_shows_the_preview_and_takes_no_channel(admin, settings):
    StoredRepository()
    settings.DEMO = True

    refused = Page.at(admin, f"{SLACK}/channels/add").press(
        "Save", name="#a", url="http://127.0.0.1:9/unused"
    )

    assert (refused.status, SlackChannel.objects.count()) == (422, 0)
    assert "Today’s digest" in Page.at(admin, SLACK).follow("See what it would say").text
