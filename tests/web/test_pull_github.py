"""What the page says of GitHub: checks, the way to the merge, and what became of each write."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewers import identity
from reviewhub.accounts.models import GitHubToken
from reviewhub.clients.github.oauth import UserTokens
from reviewhub.pulls.models import CheckRun, Delivery, HeadChecks, PullRequest, Repository, RunState
from reviewhub.workflow.staging import restage
from tests.support.github.syncing import follow
from tests.support.pages import Page

pytestmark = pytest.mark.django_db


class Hosted:
    """One synced pull request. No job runs afterwards, so the tests say what GitHub answers."""

    def __init__(self, github):
        self.repository = follow(github.create_repository().open_pull().repository)
        for role in ("reviewer", "committer"):
            person = identity.for_account(github.account(role).id, role)
            self.repository.roster.members.create(person=person, role=role)

    @property
    def pull(self):
        return PullRequest.objects.get()

    def see(self, handle, tab=""):
        browser = Client()
        browser.force_login(identity.for_handle(handle))
        return Page.at(browser, self.pull.get_absolute_url() + tab)

    def switch_writing_on(self):
        Repository.objects.update(writes_since=timezone.now(), ci_trigger="comment", ci_argument="/ci run")

    def set_checks(self, *runs):
        row = HeadChecks.objects.get_or_create(pull=self.pull, head=self.pull.head)[0]
        start = timezone.now() - timedelta(hours=1)
        row.runs = [
            CheckRun(name, state, start + timedelta(seconds=index), url=url)
            for index, (name, state, url) in enumerate(runs)
        ]
        row.save()
        restage(self.pull)


@pytest.fixture
def hosted(github):
    return Hosted(github)


def test_a_review_says_where_it_goes_and_then_what_became_of_it(hosted):
    page = hosted.see("reviewer")
    assert "writing to GitHub is off for this repository" in page.text
    page = page.press("Comment", body="Before writing.")
    assert "Recorded here only. Writing to GitHub was off" in page.text

    hosted.switch_writing_on()
    page = hosted.see("reviewer")
    assert "only your own sign-in with GitHub can send it" in page.text
    page = page.press("Approve")
    assert "Recorded here only. reviewer had not signed in with GitHub" in page.text
    assert "2 actions recorded here only" in hosted.see("committer", "/files").text

    GitHubToken.objects.store(identity.for_handle("reviewer"), UserTokens("stand-in"))
    page = hosted.see("reviewer", "/activity")
    assert "Goes to GitHub in your name" in page.text
    page = page.press("Send it now")
    assert "Sending to GitHub" in page.text
    assert f"#write-{Delivery.objects.last().pk}" in page.html

    Delivery.objects.filter(state="sending").update(state="refused", reason="The pull request is locked.")
    assert "1 action refused" in hosted.see("committer").text
    assert "Only reviewer can send it again." in hosted.see("committer", "/activity").text
    page = hosted.see("reviewer", "/files")
    assert "Refused: The pull request is locked." in page.text
    page.press("Retry")
    assert list(Delivery.objects.values_list("state", flat=True)) == ["kept", "sending"]
    assert "This goes to GitHub too." in page.press("Comment", body="After writing.").text


def test_checks_lead_from_permission_to_the_merge(hosted):
    hosted.set_checks(("pre-run-check", RunState.FAILED, "https://ci.example.org/gate"))
    assert "There is nothing for you to fix." in hosted.see("author").text
    assert "pre-run-check" not in hosted.see("author").links
    page = hosted.see("committer").press("Give final approval")
    assert "Start CI Writing to GitHub is off" in page.text

    hosted.switch_writing_on()
    page = hosted.see("committer")
    assert page.primary == ["Start CI"]
    refused = page.press("Start CI", head="0" * 40)
    assert (refused.status, refused.press("Start CI").status) == (409, 409)
    page.press("Start CI")
    assert hosted.pull.events.filter(kind="ci_requested").count() == 1

    hosted.set_checks(
        ("flaky", RunState.FAILED, "https://ci.example.org/1"),
        ("flaky", RunState.PASSED, "https://ci.example.org/2"),
        ("unit", RunState.FAILED, "https://ci.example.org/3"),
        ("lint", RunState.FAILED, "javascript:alert(1)"),
    )
    page = hosted.see("author")
    assert "Failing: unit, lint" in page.text
    assert "Yes, by the findings alone" in page.text
    assert (page.links["unit"], "lint" in page.links) == ("https://ci.example.org/3", False)
    assert page.primary == ["See the checks on GitHub"]

    PullRequest.objects.update(has_conflict=False, open_threads=2)
    hosted.set_checks(("unit", RunState.PASSED, ""))
    page = hosted.see("committer")
    assert page.primary == ["Merge on GitHub"]
    assert page.links["Merge on GitHub"] == hosted.pull.github_url
    assert "2 open threads" in page.links
