"""Actions on issues, on their way to GitHub."""

import pytest

from reviewers.models import Person
from reviewhub.pulls import issues as stored
from reviewhub.pulls.models import Issue
from reviewhub.workflow.actions import issues, labels
from tests.support.github import faults
from tests.support.github.issue_writes import without_duplicates
from tests.support.github.writes import rights_in
from tests.support.github.writing import Desk, too_late
from tests.support.stored import browser_of

FORBIDDEN = "refused: GitHub refused: Resource not accessible by personal access token."


class IssueDesk(Desk):
    """`report` repeats `original`. Both are on GitHub."""

    def __init__(self, github):
        super().__init__(github, pulls=1)
        with github.earlier(days=1):
            self.original, self.report = (self.hosted.open_issue(labels=["triage"]) for _ in range(2))
        self.store(self.snapshot(self.original))
        self.issue_id = self.store(self.snapshot(self.report)).pk

    def snapshot(self, remote):
        """What a sync would read now, to be stored at any time."""
        return {
            "number": remote.number,
            "is_open": remote.state == "OPEN",
            "updated_at": remote.updated_at,
            "labels": list(remote.labels),
            "assignees": [Person.objects.with_handle(each.login).get() for each in remote.assignees],
        }

    def store(self, facts):
        return stored.store_issue(self.repository, title="Crash", body="", **facts)

    def do(self, action, **said):
        action(self.issue_id, actor=self.committer, **said)

    def close(self, **said):
        self.do(issues.close_as_duplicate, **{"original": self.original.number} | said)

    @property
    def issue(self):
        return Issue.objects.get(pk=self.issue_id)

    @property
    def shown(self):
        issue = self.issue
        return issue.state, [str(each) for each in (*issue.labels.all(), *issue.assignees.all())]

    @property
    def happened(self):
        items = sorted([*self.report.timeline, *self.report.comments], key=lambda item: item.id)
        return [getattr(item, "kind", "commented") for item in items]


@pytest.fixture
def desk(db, github):
    return IssueDesk(github)


def do_everything(desk):
    desk.do(issues.add_label, name="kind/bug")
    desk.do(issues.remove_label, name="triage")
    desk.do(issues.assign, handle="reviewer")
    issues.escalate(desk.issue_id, actor=desk.reviewer, question="/close it, @all?", committer="committer")
    desk.do(issues.answer, escalation_id=desk.issue.escalations.get().pk, text="Yes.")
    desk.do(issues.unassign, handle="reviewer")
    desk.close(note="Same trace.")
    desk.do(issues.reopen)
    desk.close()


EVERYTHING = [
    *("labeled", "unlabeled", "assigned", "commented", "commented", "unassigned"),
    *("commented", "closed", "reopened", "commented", "closed"),
]


def test_actions_reach_github_in_order_and_no_stale_sync_undoes_them(desk):
    stale = desk.snapshot(desk.report)
    do_everything(desk)
    desk.store(stale)
    assert (desk.shown, desk.written) == (("closed", ["kind/bug"]), [])

    desk.finish()
    desk.store(stale)

    assert (desk.happened, set(desk.fates)) == (EVERYTHING, {"sent"})
    assert desk.shown == ("closed", ["kind/bug"])
    assert (desk.report.state_reason, desk.report.duplicate_of) == ("duplicate", desk.original)
    question, _, closing, _ = (comment.body for comment in desk.report.comments)
    assert question.endswith("for @committer, asked in ReviewHub:\n\n> /\u200bclose it, @\u200ball?")
    assert closing == "Duplicate of #2\n\nClosed by **committer** in ReviewHub.\n\n> Same trace."

    desk.report.reopen()
    desk.report.unlabel("kind/bug")
    desk.store(desk.snapshot(desk.report))
    assert desk.shown == ("open", [])
    desk.report.close()
    assert not issues.can_be_reopened(desk.store(desk.snapshot(desk.report)))


def test_each_write_arrives_once_though_it_first_fails_and_then_loses_its_reply(desk):
    turns = iter([faults.bad_gateway, too_late(faults.hang_up)] * len(EVERYTHING))
    for name in ("label", "unlabel", "assign", "unassign", "comment", "set_issue_state"):
        desk.github.inject(lambda request, usual: next(turns)(request, usual), on=name)
    do_everything(desk)

    desk.finish()

    assert (desk.happened, set(desk.fates)) == (EVERYTHING, {"sent"})
    assert len(desk.written) == 2 * len(EVERYTHING)


def test_what_our_account_did_on_github_shortly_before_is_no_echo(desk):
    for seconds, deed in ((30, desk.report.label), (20, desk.report.unlabel)):
        with desk.github.earlier(seconds=seconds):
            deed("bug", by=desk.github.operator)
    desk.github.inject(faults.bad_gateway, on="label", times=1)
    desk.do(issues.add_label, name="bug")

    desk.finish()

    assert (desk.report.labels, desk.fates) == (["triage", "bug"], ["sent"])


def test_issues_and_pull_requests_share_one_pace_and_one_switch(desk):
    labels.add(desk.pk, actor=desk.committer, name="bug")
    desk.close()
    desk.work()
    assert desk.written == ["label"]

    desk.configure(writes_since=None)
    desk.finish()

    assert desk.fates == ["sent", "kept: Writing to GitHub was off for this repository."]
    assert (desk.written, desk.issue.state) == (["label"], "open")


def test_a_refusal_is_rolled_back_shown_to_admins_and_can_be_retried(desk):
    strangers = rights_in(desk.hosted).strangers
    strangers.add("reviewer")
    desk.github.inject(faults.forbidden, on="set_issue_state", times=1)
    desk.do(issues.assign, handle="reviewer")
    desk.close()
    desk.finish()

    assert "did not add reviewer as an assignee" in desk.fates[0]
    assert (desk.fates[1], desk.shown) == (FORBIDDEN, ("open", ["triage"]))
    Person.objects.filter(pk=desk.committer.pk).update(is_admin=True)
    admin = browser_of("committer")
    assert f'href="{desk.issue.get_absolute_url()}#event-' in admin.get("/acme/widgets/settings").text
    assert "assigned it to" not in admin.get("/acme/widgets/settings/log").text

    strangers.clear()
    for delivery in desk.issue.deliveries.all():
        desk.do(issues.retry, delivery_id=delivery.pk)
    assert desk.shown == ("closed", ["triage", "reviewer"])
    desk.finish()
    assert (desk.happened, set(desk.fates)) == (["commented", "assigned", "closed"], {"sent"})


def test_an_older_server_closes_it_as_not_planned_and_any_other_422_is_a_refusal(desk):
    desk.github.inject(faults.refusal(422, "Validation Failed"), on="set_issue_state", times=2)
    desk.close()
    desk.finish()
    assert (desk.fates, desk.issue.state) == (["refused: GitHub refused: Validation Failed."], "open")
    desk.do(issues.retry, delivery_id=desk.issue.deliveries.get().pk)
    desk.finish()
    assert desk.report.state_reason == "duplicate"

    desk.github.inject(without_duplicates, on="set_issue_state")
    desk.do(issues.reopen)
    desk.close()
    desk.finish()

    assert (desk.report.state_reason, set(desk.fates)) == ("not_planned", {"sent"})


def test_nothing_is_sent_where_github_has_moved_on(desk):
    def fate_of(deed):
        deed()
        desk.finish()
        return desk.fates[-1]

    desk.original.close("duplicate")
    assert fate_of(desk.close) == "refused: #2 is itself closed as a duplicate on GitHub."
    desk.original.is_deleted = True
    assert fate_of(desk.close).startswith("refused: #2 is not on GitHub")
    desk.pull().delete()
    assert fate_of(lambda: desk.close(original=1)) == "refused: #1 is a pull request."

    desk.do(issues.assign, handle="reviewer")
    desk.report.transfer(desk.github.create_repository("acme/elsewhere"))
    assert fate_of(lambda: None).startswith("refused: #3 is not on GitHub")
    assert (desk.written, desk.issue.state) == ([], "gone")


def test_an_issue_that_was_closed_meanwhile_gets_no_comment_and_stays_closed(desk):
    desk.close()
    desk.report.close()

    desk.finish()

    assert (desk.fates, desk.written) == (["kept: It was closed on GitHub already."], [])
    assert (desk.issue.state, desk.issue.closing_reason) == ("closed", "completed")


def test_an_original_that_we_have_never_read_is_looked_up(desk):
    desk.original.close()
    Issue.objects.filter(number=desk.original.number).delete()

    desk.close()
    desk.finish()

    assert desk.report.duplicate_of is desk.original
