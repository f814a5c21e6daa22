"""Writes that meet trouble: none is doubled, and none is lost."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pipeline import access
from reviewhub.pipeline.deliver import attempts
from reviewhub.pipeline.deliver.steps import Line
from reviewhub.pipeline.sync.github_store import GitHubStore
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Review, Write
from reviewhub.workflow.actions import deliveries, labels, reviews, triage
from reviewhub.workflow.refusals import NotAllowed
from tests.support.github import faults
from tests.support.github.writing import Desk, too_late

LOST_REPLY = too_late(faults.hang_up)
FORBIDDEN = "refused: GitHub refused: Resource not accessible by personal access token."


def say(desk, text="Hello."):
    reviews.comment(desk.pk, actor=desk.reviewer, body=text)


def said(desk):
    return [comment.body for comment in desk.remote.comments]


def labels_of(pull):
    return [label.name for label in pull.labels.all()]


def retry_first(desk):
    delivery = desk.pull().deliveries.first()
    deliveries.retry(desk.pk, actor=delivery.event.actor, delivery_id=delivery.pk)


def test_whatever_goes_wrong_before_or_after_a_write_it_arrives_once(desk):
    troubles = [faults.bad_gateway, faults.hang_up, faults.empty, faults.html, faults.secondary_limit(429)]
    texts = []
    for fault in [*troubles, *map(too_late, troubles), faults.cut_short]:
        desk.github.inject(fault, on="comment", times=1)
        texts.append(["Yes.", "No."][len(texts) % 2])  # the same words, rightly said several times
        say(desk, texts[-1])
        desk.finish()

    assert (said(desk), set(desk.fates)) == (texts, {"sent"})
    assert not desk.read().events.filter(origin=Origin.SOURCE, kind="commented")


def test_reading_back_waits_for_a_write_that_is_still_on_its_way(desk):
    delayed = []
    desk.github.inject(lambda request, usual: delayed.append(usual), on="comment", times=1)
    say(desk)
    desk.work()
    desk.wait(seconds=3)
    assert desk.github.api_calls == ["comment"]

    delayed[0]()
    desk.finish()

    assert (said(desk), desk.github.api_calls) == (["Hello."], ["comment", "OnePull"])


def test_the_same_words_from_someone_else_or_from_later_are_no_echo(desk):
    desk.github.inject(faults.bad_gateway, on="comment", times=1)
    say(desk)
    desk.work()
    desk.remote.comment("outsider", "Hello.")
    desk.remote.label("bug")
    labels.add(desk.pk, actor=desk.committer, name="bug")
    desk.finish()
    with desk.github.earlier(minutes=-5):
        desk.remote.unlabel("bug")
        desk.remote.label("bug", by=desk.github.operator)

    heard = desk.read().events.filter(origin=Origin.SOURCE, kind__in=["commented", "labeled"])

    assert said(desk) == ["Hello.", "Hello."]
    assert [event.actor.handle for event in heard] == ["outsider", "maintainer", "operator"]


@pytest.mark.django_db(transaction=True)
def test_a_sync_that_sees_the_write_before_we_get_the_reply_makes_no_second_event(github):
    desk = Desk(github)

    def overtaken(request, usual):
        response = usual()
        Line(desk.pull()).read_back()
        connection.close()
        return response

    for name in ("review", "comment", "label"):
        github.inject(overtaken, on=name)
    reviews.mark_ready(desk.pk, actor=desk.reviewer, seen_head=desk.remote.head)
    say(desk)
    labels.add(desk.pk, actor=desk.committer, name="bug")
    desk.finish()

    pull = desk.read()
    assert [event.kind for event in pull.events.all()] == ["pushed", "marked_ready", "commented", "labeled"]
    assert (pull.reviews.count(), desk.fates) == (1, ["sent"] * 3)


@contextmanager
def dying_after(desk, name):
    """The process ends at its first query after that request."""

    def die(execute, *query):
        if name in desk.written:
            raise SystemExit
        return execute(*query)

    with connection.execute_wrapper(die), pytest.raises(SystemExit):
        yield


@pytest.mark.django_db(transaction=True)
def test_a_worker_that_dies_after_sending_doubles_nothing(github):
    desk = Desk(github)
    reviews.review(desk.pk, actor=desk.reviewer, verdict=Review.Verdict.APPROVE, seen_head=desk.remote.head)
    with dying_after(desk, "review"):
        runner.run_next(Lane.QUICK, "doomed")
    assert desk.fates == ["sending"]

    runner.release(["doomed"])
    desk.finish()

    assert (desk.written, desk.fates, desk.read().reviews.count()) == (["review"], ["sent"], 1)


def test_a_retry_reads_back_too(desk):
    desk.github.inject(LOST_REPLY, on="comment")
    desk.github.inject(faults.forbidden, on="OnePull", times=1)
    say(desk)
    desk.finish()
    assert desk.fates == [FORBIDDEN]

    retry_first(desk)
    desk.finish()

    assert (said(desk), desk.fates) == (["Hello."], ["sent"])


def test_a_long_outage_loses_nothing_and_keeps_the_order(desk):
    desk.github.inject(faults.unavailable)
    for text in ("One.", "Two."):
        say(desk, text)
    for _ in range(24):
        desk.wait(hours=1)
    assert (desk.fates, desk.written) == (["sending"] * 2, ["comment"])

    desk.github.recover()
    desk.finish()

    assert said(desk) == ["One.", "Two."]


def test_a_write_that_github_always_fails_on_does_not_block_the_rest_for_ever(desk):
    desk.github.inject(faults.unavailable, on="comment")
    say(desk)
    labels.add(desk.pk, actor=desk.committer, name="bug")
    desk.work()
    Write.objects.update(tries=attempts.MOST_TRIES - 2)

    desk.finish()

    assert [fate[:28] for fate in desk.fates] == ["refused: It failed 150 times", "sent"]


@pytest.mark.logs_errors
def test_a_delivery_that_crashes_the_job_is_refused_and_the_rest_go_on(desk):
    pull = desk.pull()
    broken = pull.events.create(
        repository=desk.repository, kind="reviewed", origin=Origin.HERE, actor=desk.reviewer
    )
    pull.deliveries.create(event=broken)
    say(desk)

    desk.finish()

    assert [fate[:36] for fate in desk.fates] == ["refused: ReviewHub met an unexpected", "sent"]


@pytest.mark.parametrize("is_readable", [True, False])
def test_after_a_refusal_we_show_what_github_has_until_a_retry(desk, is_readable):
    desk.remote.label("old")
    desk.read()
    for name in ("label", "unlabel", "set_state", *([] if is_readable else ["OnePull"])):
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
    assert (desk.remote.labels, desk.remote.state, len(said(desk))) == (["new"], "CLOSED", 1)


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
        retry_first(desk)


def test_nothing_goes_once_writing_is_off_nor_when_it_is_on_again(desk):
    say(desk)
    triage.close_as_duplicate(desk.pk, actor=desk.committer, original=2)
    desk.configure(writes_since=None)
    desk.finish()
    assert desk.pull().state == "open"

    desk.configure(writes_since=timezone.now())
    say(desk, "Again.")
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


def test_a_rate_limit_pauses_all_that_its_token_writes(desk):
    other = desk.pull(2).pk
    desk.github.inject(faults.primary_limit(), on="comment", times=1)
    say(desk)
    desk.work()
    labels.add(other, actor=desk.committer, name="bug")
    reviews.comment(other, actor=desk.reviewer, body="Me too.")
    desk.wait(minutes=1)
    desk.wait(minutes=1)
    assert desk.written == ["comment", "label"]  # a person's limit is theirs alone

    desk.finish()
    desk.github.inject(faults.primary_limit(), on="unlabel", times=1)
    labels.remove(other, actor=desk.committer, name="bug")
    desk.wait(minutes=1)
    say(desk, "Later.")
    desk.github.requests.clear()
    desk.wait(minutes=25)
    assert desk.github.requests == []
    assert Job.objects.filter(kind=work.DELIVER.name, run_after__gt=timezone.now() + timedelta(minutes=4))

    desk.finish()
    assert set(desk.fates) == {"sent"}
