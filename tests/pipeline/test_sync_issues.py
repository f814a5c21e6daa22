"""Reading all open issues, against the stand-in."""

import pytest

from reviewhub.pulls.issue_progress import NO_PERMISSION
from reviewhub.pulls.models import Event, Origin, SyncState
from tests.support.github import faults
from tests.support.github.issue_reading import IssueReading
from tests.support.jobs import end_pauses

pytestmark = pytest.mark.django_db


def test_all_is_read_and_then_only_what_changes(any_github):
    site = IssueReading(any_github)
    first, closed, deleted, moved = site.open(4)
    with any_github.earlier(hours=1):
        first.label("bug")
        first.assign("ann")
        first.comment("bob")
        closed.close("not_planned")
    assert (site.progress.is_reading, site.progress.is_complete) == (True, False)

    site.poll()
    stored = site.issue(first)
    assert (stored.github_id, stored.comment_count, str(stored.author)) == (first.id, 1, "maintainer")
    assert [str(each) for each in (*stored.labels.all(), *stored.assignees.all())] == ["bug", "ann"]
    assert site.issue(closed).closing_reason == "not_planned"
    assert (site.progress.is_complete, site.progress.stored) == (True, 3)
    assert (len(site.poll()), any_github.points <= 1) == (1, True)

    first.close("duplicate")
    closed.reopen()
    deleted.is_deleted = True
    moved.transfer(any_github.create_repository("acme/other", files={}))
    event = site.issue(deleted).events.create(
        repository=site.repository, kind=Event.Kind.LABELED, origin=Origin.SOURCE
    )
    assert len(site.poll()) == 1
    assert site.states == {1: "closed", 2: "open", 3: "open", 4: "open"}
    assert (site.issue(first).closing_reason, site.issue(closed).closing_reason) == ("duplicate", "")

    site.make_sweep_due()
    site.poll()
    site.poll()  # Without a token, one pass is not enough.
    assert site.states == {1: "closed", 2: "open", 3: "gone", 4: "gone"}
    assert (site.issue(deleted).title, list(site.issue(deleted).events.all())) == ("", [event])


def test_a_sweep_resumes_after_a_rate_limit_and_an_outage(github):
    site, github.largest_page = IssueReading(github), 2
    issues = site.open(5)
    github.inject(faults.graphql_primary_limit(), on="Issues", after=1, times=1)
    site.poll()
    assert list(site.states) == [4, 5]
    assert site.progress.note.startswith("GitHub's rate limit was reached.")

    github.inject(faults.unavailable)
    end_pauses()
    site.work()
    assert "is having trouble" in site.progress.note
    assert (site.progress.is_complete, SyncState.objects.get().error) == (False, "")

    github.recover()
    issues[4].close()
    assert site.poll() == ["Issues"] * 4  # The changes, two pages that were left, and the closed ones.
    assert site.states == {1: "open", 2: "open", 3: "open", 4: "open", 5: "closed"}
    assert (site.progress.is_complete, site.progress.problem) == (True, "")


def test_pages_shrink_to_the_issue_that_is_too_heavy(github):
    def time_out_on_second(request, usual):
        response = usual()
        return faults.bad_gateway(request, usual) if b'"Issue 1"' in response.body else response

    site = IssueReading(github)
    site.open(3)
    github.inject(time_out_on_second, on="graphql")
    calls = site.poll()
    assert site.states == {1: "open", 2: "open", 3: "open"}
    assert (calls.count("IssueNumbers"), calls.count("issue")) == (1, 1)


def test_a_field_that_fails_is_not_stored_as_empty(github):
    site = IssueReading(github)
    issue = site.hosted.open_issue(labels=["bug"])
    github.inject(faults.field_error("labels"))
    site.poll()
    assert [label.name for label in site.issue(issue).labels.all()] == ["bug"]


def test_an_older_server_is_asked_for_the_older_id(github):
    site = IssueReading(github)
    [issue] = site.open(1)
    github.inject(faults.older_server)
    site.poll()
    assert site.issue(issue).github_id == issue.id


def test_no_permission_costs_a_sentence(github):
    site = IssueReading(github)
    site.open(1)
    site.hosted.shows_issues = False
    assert site.poll() == ["Issues"]
    assert (site.progress.note, site.progress.is_reading) == (NO_PERMISSION, False)

    site.hosted.shows_issues = True
    site.poll()
    assert (site.states, site.progress.problem) == ({1: "open"}, "")


def test_issues_that_are_switched_off_are_hidden_until_they_return(any_github):
    site = IssueReading(any_github)
    site.open(1)
    site.poll()
    site.hosted.has_issues = False
    site.make_sweep_due()
    site.poll()
    assert site.states == {1: "gone"}
    assert site.progress.note == "This repository has issues switched off on GitHub."
    assert len(site.poll()) == 1

    site.hosted.has_issues = True
    site.poll()
    assert (site.states, site.progress.problem) == ({1: "open"}, "")


def test_without_a_token_a_pass_has_a_budget_and_news_comes_first(anonymous_github):
    site, anonymous_github.largest_page = IssueReading(anonymous_github), 1
    site.open(4)
    site.hosted.commit({"README.md": ""})
    with anonymous_github.earlier(minutes=30):
        site.hosted.open_pull()
    assert site.poll() == ["repository", "issues", "issues", "issues"]
    assert list(site.states) == [3, 4]
    assert site.progress.note == "Still reading issues: 2 open ones so far."

    site.hosted.issues[4].close()
    assert len(site.poll()) <= 3
    assert site.states[4] == "closed"


def test_webhooks_are_hints(github):
    site = IssueReading(github)
    site.poll()
    issue = site.hosted.open_issue("Real", labels=["bug"])
    assert site.hint("issues", issue={"number": 1, "title": "Forged"}) == ["SomeIssues"]
    assert site.issue(issue).title == "Real"

    issue.comment("ann")
    site.hint("issue_comment", issue={"number": 1})
    assert site.issue(issue).comment_count == 1

    with github.earlier(hours=1):  # as a list that lags would give it
        issue.edit("Older")
    site.hint("issues", issue={"number": 1})
    assert site.issue(issue).body == ""

    issue.edit("Newer")
    issue.labels, site.hosted.labels = ["defect"], ["defect", "unused"]
    site.hint("label")
    assert [label.name for label in site.repository.labels.all()] == ["bug", "defect", "unused"]
    assert len(site.poll()) == 2  # The changes, and a sweep.
    assert [label.name for label in site.issue(issue).labels.all()] == ["defect"]

    issue.is_deleted = True
    site.hint("issues", action="deleted", issue={"number": 1})
    assert site.states == {1: "gone"}
