"""What the page says of GitHub: checks, the way to the merge, and what became of each write."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls.models import CheckRun, HeadChecks, PullRequest, RunState
from reviewhub.workflow.staging import restage
from tests.support.github import faults, people, syncing
from tests.support.github.writing import Desk
from tests.support.pages import Page


class Hosted(Desk):
    def see(self, handle, tab=""):
        browser = Client()
        browser.force_login(getattr(self, handle))
        return Page.at(browser, self.pull().get_absolute_url() + tab)

    def switch_writing_on(self):
        self.configure(writes_since=timezone.now(), ci_trigger="comment", ci_argument="/ci run")

    def set_checks(self, *runs):
        pull, start = self.pull(), timezone.now() - timedelta(hours=1)
        row = HeadChecks.objects.get_or_create(pull=pull, head=pull.head)[0]
        row.runs = [
            CheckRun(name, state, start + timedelta(seconds=index), url=url)
            for index, (name, state, url) in enumerate(runs)
        ]
        row.save()
        restage(pull)


@pytest.fixture
def hosted(db, github):
    hosted = Hosted(github, pulls=1)
    hosted.configure(writes_since=None)
    return hosted


def test_a_review_says_where_it_goes_and_then_what_became_of_it(hosted, github):
    page = hosted.see("reviewer")
    assert "writing to GitHub is off for this repository" in page.text
    page = page.press("Comment", body="Before writing.")
    assert "Recorded here only. Writing to GitHub was off" in page.text

    hosted.switch_writing_on()
    GitHubToken.objects.all().delete()
    page = hosted.see("reviewer")
    assert "only your own sign-in with GitHub can send it" in page.text
    page = page.press("Approve")
    assert "Recorded here only. reviewer had not signed in with GitHub" in page.text
    assert "Connect GitHub" in hosted.see("reviewer").text
    assert "2 actions recorded here only" in hosted.see("committer", "/files").text

    people.connect(github, hosted.reviewer)
    page = hosted.see("reviewer", "/activity")
    assert "Goes to GitHub in your name" in page.text
    assert "Sending to GitHub" in page.press("Send it now").text

    github.inject(faults.refusal(422, "The pull request is locked"), on="review", times=1)
    hosted.finish()
    assert "1 action refused" in hosted.see("committer").text
    assert "Only reviewer can send it again." in hosted.see("committer", "/activity").text
    page = hosted.see("reviewer", "/files")
    assert "Not sent. GitHub refused: The pull request is locked." in page.text

    page = page.press("Retry").press("Comment", body="After writing.")
    assert "This goes to GitHub too." in page.text
    hosted.finish()
    assert hosted.see("committer", "/activity").text.count("Sent to GitHub") == 2
    assert [comment.body for comment in hosted.remote.comments] == ["After writing."]

    github.inject(faults.refusal(403, "No right to label"), on="label")
    hosted.start_upkeep(ready_label="vetted")
    hosted.finish()
    assert "out of step. GitHub refused: No right to label" in hosted.see("committer").text


def test_checks_lead_from_permission_to_the_merge(hosted):
    syncing.sync(hosted.repository)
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
    assert hosted.pull().events.filter(kind="ci_requested").count() == 1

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
    assert page.links["Merge on GitHub"] == hosted.pull().github_url
    assert "2 open threads" in page.links
