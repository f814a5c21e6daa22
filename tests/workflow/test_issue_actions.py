"""Triage of issues, as it counts here. What reaches GitHub is tested with the deliveries."""

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from reviewhub.accounts.models import ApiToken
from reviewhub.pulls import issues as stored
from reviewhub.pulls.models import Delivery, Issue, LikelyOriginal, Repository
from reviewhub.workflow.actions import issues
from reviewhub.workflow.issue_questions import questions_for
from reviewhub.workflow.refusals import Invalid, NotAllowed
from tests.support.credentials import GITHUB_TOKEN
from tests.support.project import NAME
from tests.support.stored import StoredRepository, browser_of, person


class Tracker(StoredRepository):
    def __init__(self, **settings):
        super().__init__()
        Repository.objects.update(**settings)
        self.repository.refresh_from_db()
        self.first, self.second, self.third = (self.sync(number) for number in (11, 12, 13))

    def sync(self, number, **facts):
        facts = {"author": person("author")} | facts
        return stored.store_issue(self.repository, number, f"Crash {number}", "It crashes.", **facts)


@pytest.fixture
def tracker(db):
    return Tracker(writes_since=timezone.now())


def names(related):
    return sorted(map(str, related.all()))


def kinds(issue):
    return [event.kind for event in issue.events.all()]


def close(issue, original, **said):
    issues.close_as_duplicate(issue.pk, actor=person("reviewer"), original=original, **said)


def test_on_a_git_source_every_action_counts_at_once_happens_once_and_outlasts_a_sync(db):
    tracker = Tracker(source=Repository.Source.GIT)
    facts = {"labels": ["triage"], "assignees": [person("committer")]}
    issue, reviewer = tracker.sync(12, **facts), person("reviewer")

    for _ in range(2):
        issues.add_label(issue.pk, actor=reviewer, name="bug")
        issues.remove_label(issue.pk, actor=reviewer, name="Triage")
        issues.assign(issue.pk, actor=reviewer, handle="@author")
        issues.unassign(issue.pk, actor=reviewer, handle="committer")
    for _ in range(2):
        close(issue, 11, note=f"Same log. Revoke {GITHUB_TOKEN} now.")
    issue = tracker.sync(12, **facts)

    assert (names(issue.labels), names(issue.assignees)) == (["bug"], ["author"])
    assert (issue.state, issue.closing_reason) == ("closed", "duplicate")
    assert GITHUB_TOKEN not in issue.events.last().text
    issues.reopen(issue.pk, actor=reviewer)
    assert (Issue.objects.get(pk=issue.pk).closing_reason, tracker.sync(12, **facts).state) == ("", "open")
    assert kinds(issue) == [
        *("labeled", "unlabeled", "assignee_added", "assignee_removed", "closed_as_duplicate", "reopened")
    ]
    assert not Delivery.objects.exists()


def test_with_writing_off_a_change_stays_until_someone_makes_it_on_github_too(db):
    tracker, committer = Tracker(writes_since=None), person("committer")
    issue = tracker.first
    for name in ("bug", "undone"):
        issues.add_label(issue.pk, actor=committer, name=name)
    issues.remove_label(issue.pk, actor=committer, name="undone")
    issues.assign(issue.pk, actor=committer, handle="committer")
    with pytest.raises(NotAllowed, match="Writing to GitHub is off"):
        close(issue, 12)

    def synced(**facts):
        return names(tracker.sync(11, **facts).labels) + names(issue.assignees)

    assert synced() == ["bug", "committer"]
    assert synced(labels=["bug", "undone"], assignees=[committer]) == ["bug", "undone", "committer"]
    assert synced() == []
    assert {delivery.state for delivery in issue.deliveries.all()} == {"kept"}


def test_the_original_is_another_issue_that_is_there_and_is_no_duplicate_itself(tracker):
    tracker.open(5)
    tracker.sync(9, is_open=False, closing_reason="duplicate")
    tracker.sync(10)
    stored.note_no_issue(tracker.repository, 10, is_pull=False)
    close(tracker.second, 11)

    for issue, original, reason in [
        (tracker.first, 11, "duplicate of itself"),
        (tracker.first, 5, "is a pull request"),
        (tracker.first, 10, "deleted or moved"),
        (tracker.first, 12, "duplicate of this issue"),
        (tracker.third, 12, "itself a duplicate of #11"),
        (tracker.third, 9, "itself closed as a duplicate"),
        (tracker.first, 14, "has no issue #14"),
        (tracker.first, 0, "has no issue #0"),
    ]:
        with pytest.raises(Invalid, match=reason):
            close(issue, original)
    assert names(Issue.objects.open()) == ["#11", "#13"]


def test_a_retry_cannot_close_the_last_of_two_duplicates(tracker):
    close(tracker.second, 11)
    Delivery.objects.update(state=Delivery.State.REFUSED)
    tracker.sync(12)
    close(tracker.first, 12)

    with pytest.raises(NotAllowed, match="duplicate of this issue"):
        issues.retry(tracker.second.pk, actor=person("reviewer"), delivery_id=Delivery.objects.first().pk)


def test_those_off_the_roster_change_nothing_and_only_those_concerned_can_be_assigned(tracker):
    issue = tracker.first
    for action, said in [
        (issues.add_label, {"name": "bug"}),
        (issues.assign, {"handle": "author"}),
        (issues.escalate, {"question": "Why?", "committer": "committer"}),
        (issues.close_as_duplicate, {"original": 12}),
        (issues.tell_apart, {"original": 12}),
    ]:
        with pytest.raises(NotAllowed, match="Only reviewers and committers"):
            action(issue.pk, actor=person("author"), **said)
    with pytest.raises(NotAllowed, match="Only committers can create a label"):
        issues.add_label(issue.pk, actor=person("reviewer"), name="new")
    expert = person("expert")
    with pytest.raises(Invalid, match="not on the roster"):
        issues.assign(issue.pk, actor=person("reviewer"), handle="expert")
    tracker.sync(12, assignees=[person(f"helper-{each}") for each in range(10)])
    with pytest.raises(Invalid, match="at most 10"):
        issues.assign(tracker.second.pk, actor=person("reviewer"), handle="reviewer")
    assert kinds(issue) == []

    issue.suggested_people.create(person=expert, reason="Wrote the parser")
    assert issues.assign(issue.pk, actor=person("reviewer"), handle="expert") == expert


def test_not_a_duplicate_holds_both_ways_and_through_new_advice_until_it_is_taken_back(tracker):
    def advised():
        LikelyOriginal.objects.all().delete()
        for issue, original in [("second", "first"), ("first", "second"), ("third", "first")]:
            getattr(tracker, issue).likely_originals.create(original=getattr(tracker, original))
        return [(each.issue.number, each.original.number) for each in LikelyOriginal.objects.standing()]

    for _ in range(2):
        issues.tell_apart(tracker.second.pk, actor=person("reviewer"), original=11)
    assert advised() == [(13, 11)]

    for _ in range(2):
        issues.untell_apart(tracker.second.pk, actor=person("committer"), original=11)
    assert advised() == [(12, 11), (11, 12), (13, 11)]
    assert kinds(tracker.second) == ["told_apart", "untold_apart"]


def test_a_question_waits_for_those_asked_and_else_for_the_committers(tracker):
    roster, reviewer = tracker.repository.roster, person("reviewer")
    sig = roster.sigs.create(name="Core")
    sig.members.set(roster.members.filter(person__in=[reviewer, person("second-reviewer")]))
    issues.escalate(tracker.first.pk, actor=reviewer, question="Is <b>this</b> wanted?", sig="core")
    for issue in (tracker.second, tracker.third):
        issues.escalate(issue.pk, actor=reviewer, question="Ours to fix?", committer="committer")

    def waiting():
        cast = ("reviewer", "second-reviewer", "committer")
        return [[each.issue.number for each in questions_for(person(who))] for who in cast]

    assert waiting() == [[], [11], [12, 13]]
    page = browser_of("second-reviewer").get("/-/inbox").text
    assert "1 question on an issue is waiting for you." in page
    assert "Is &lt;b&gt;this&lt;/b&gt; wanted?" in page
    assert "All caught up" not in page

    sig.delete()
    close(tracker.third, 11)
    assert waiting() == [[], [], [11, 12]]

    on_first, on_second = (issue.escalations.get().pk for issue in (tracker.first, tracker.second))
    with pytest.raises(NotAllowed, match="Only committers"):
        issues.answer(tracker.second.pk, actor=person("second-reviewer"), escalation_id=on_second, text="No")
    issues.answer(tracker.second.pk, actor=person("committer"), escalation_id=on_second, text="Yes.")
    issues.withdraw(tracker.first.pk, actor=reviewer, escalation_id=on_first)
    assert waiting() == [[], [], []]


def test_the_api_acts_and_answers_with_the_issue(tracker, client):
    secret = ApiToken.objects.issue(person("committer"), "script")
    headers = {"Authorization": f"Bearer {secret}"}

    def call(method, path, **sent):
        url = f"/api/v1/repos/{NAME}/issues/12/{path}"
        return getattr(client, method)(url, sent, content_type="application/json", headers=headers)

    assert call("post", "labels", name="area/core").json()["labels"] == ["area/core"]
    assert call("delete", "labels/area/core").json()["labels"] == []
    assert call("post", "assignees", handle="reviewer").json()["assignees"] == ["reviewer"]
    issues.escalate(tracker.second.pk, actor=person("reviewer"), question="Why?", committer="committer")
    [asked] = client.get("/api/v1/inbox/issues", headers=headers).json()
    assert (asked["repository"], asked["number"], asked["question"]["text"]) == (NAME, 12, "Why?")
    assert call("post", f"escalations/{asked['id']}/answer", body="Because.").status_code == 200
    assert call("post", f"escalations/{asked['id']}/answer", body="Or else.").status_code == 409
    assert call("post", "duplicate", of=12).status_code == 422
    assert call("post", "duplicate", of=11).json()["state"] == "closed"
    assert call("delete", "duplicate").json()["state"] == "open"


def test_a_delivery_belongs_to_a_pull_request_or_to_an_issue(tracker):
    close(tracker.second, 11)

    for changes in ({"issue": None}, {"pull": tracker.open(1)}):
        with pytest.raises(IntegrityError), transaction.atomic():
            Delivery.objects.update(**changes)
