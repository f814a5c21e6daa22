"""What we show while GitHub has not heard of an action, and once it never will."""

import pytest
from django.utils import timezone

from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.pipeline import access
from reviewhub.pipeline.sync.github_store import GitHubStore
from reviewhub.pulls.models import Review
from reviewhub.workflow.actions import assignments, deliveries, labels, reviews, triage
from reviewhub.workflow.refusals import NotAllowed
from tests.support.github import faults

FORBIDDEN = "refused: GitHub refused: Resource not accessible by personal access token."


def labels_of(pull):
    return [label.name for label in pull.labels.all()]


@pytest.mark.parametrize("is_readable", [True, False])
def test_after_a_refusal_we_show_what_github_has_until_a_retry(desk, is_readable):
    desk.remote.label("old")
    desk.read()
    for name in ("label", "unlabel", "set_state", *([] if is_readable else ["graphql"])):
        desk.github.inject(faults.forbidden, on=name)
    labels.add(desk.pk, actor=desk.committer, name="new")
    labels.remove(desk.pk, actor=desk.committer, name="old")
    triage.close_as_duplicate(desk.pk, actor=desk.committer, original=2)

    desk.finish()
    pull = desk.pull()
    assert (desk.fates, labels_of(pull), pull.stage) == ([FORBIDDEN] * 3, ["old"], "needs_reviewer")

    desk.github.recover()
    for delivery in pull.deliveries.all():
        deliveries.retry(desk.pk, actor=desk.committer, delivery_id=delivery.pk)
    assert (labels_of(desk.pull()), desk.pull().stage) == (["new"], "closed")
    desk.finish()
    assert (desk.remote.labels, desk.remote.state, len(desk.said)) == (["new"], "CLOSED", 1)


def test_a_request_that_could_not_be_withdrawn_shows_again(desk):
    desk.remote.request("reviewer")
    desk.read()
    desk.github.inject(faults.forbidden, on="withdraw")
    assignments.release(desk.pk, actor=desk.reviewer)

    desk.finish()

    assert (desk.fates, desk.pull().assignments.get().person) == ([FORBIDDEN], desk.reviewer)


def test_a_refused_reopening_leaves_it_closed_and_still_to_be_reopened(desk):
    triage.close_as_duplicate(desk.pk, actor=desk.committer, original=2)
    triage.reopen(desk.pk, actor=desk.committer)
    desk.github.inject(faults.forbidden, on="set_state", after=1)

    desk.finish()

    assert (desk.fates, triage.can_be_reopened(desk.pull())) == (["sent", FORBIDDEN], True)


def test_an_old_objection_is_not_sent_over_a_newer_approval(desk):
    desk.github.inject(faults.forbidden, on="review", times=1)
    for verdict in (Review.Verdict.REQUEST_CHANGES, Review.Verdict.APPROVE):
        reviews.review(desk.pk, actor=desk.reviewer, verdict=verdict, body="So.", seen_head=desk.remote.head)
    desk.finish()

    with pytest.raises(NotAllowed, match="A later action has replaced it"):
        desk.retry_first()


def test_nothing_goes_once_writing_is_off_nor_when_it_is_on_again(desk):
    desk.say()
    triage.close_as_duplicate(desk.pk, actor=desk.committer, original=2)
    desk.configure(writes_since=None)
    desk.finish()
    assert desk.pull().state == "open"

    desk.configure(writes_since=timezone.now())
    desk.say("Again.")
    desk.configure(writes_since=timezone.now())
    desk.finish()

    assert (desk.fates, desk.written) == (["kept: Writing to GitHub was off for this repository."] * 3, [])


def test_what_was_read_before_a_write_and_is_stored_after_does_not_undo_it(desk):
    reader = GraphQLReader(access.github(desk.hosted.full_name), desk.hosted.id, desk.hosted.full_name)
    stale = reader.pull(1)
    labels.add(desk.pk, actor=desk.committer, name="bug")
    triage.close_as_duplicate(desk.pk, actor=desk.committer, original=2)
    desk.finish()

    GitHubStore(desk.repository).save(stale)
    assert (labels_of(desk.pull()), desk.pull().state) == (["bug"], "closed")

    desk.remote.unlabel("bug")
    desk.remote.reopen()
    assert (labels_of(desk.read()), desk.pull().state) == ([], "open")
