"""Writes that meet trouble: none is doubled, and none is lost."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from reviewhub.clients.github import transport
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pipeline.deliver import attempts
from reviewhub.pipeline.deliver.steps import Line
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Review, Write
from reviewhub.workflow.actions import labels, reviews
from tests.support.github import faults
from tests.support.github.writing import Desk, too_late

LOST_REPLY = too_late(faults.hang_up)
FORBIDDEN = "refused: GitHub refused: Resource not accessible by personal access token."


def test_a_garbled_reply_proves_nothing_and_an_old_echo_settles_no_new_write(desk):
    texts = []
    for fault in (faults.cut_short, too_late(faults.html), faults.empty, faults.hang_up):
        desk.github.inject(fault, on="comment", times=1)
        texts.append(["Yes.", "No."][len(texts) % 2])  # the same words, rightly said several times
        desk.say(texts[-1])
        desk.finish()

    assert (desk.said, set(desk.fates)) == (texts, {"sent"})
    assert not desk.read().events.filter(origin=Origin.SOURCE, kind="commented")


def test_a_write_whose_reply_never_comes_is_found_after_the_time_out(desk, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 1)
    released = threading.Event()
    desk.github.inject(too_late(faults.stall_until(released)), on="comment")
    desk.say()
    desk.work()
    released.set()
    monkeypatch.undo()

    desk.finish()

    assert (desk.written, desk.said, desk.fates) == (["comment"], ["Hello."], ["sent"])


def test_reading_back_waits_for_a_write_that_is_still_on_its_way(desk):
    delayed = []
    desk.github.inject(lambda request, usual: delayed.append(usual), on="comment", times=1)
    desk.say()
    desk.work()
    desk.wait(seconds=3)
    assert desk.github.api_calls == ["comment"]

    delayed[0]()
    desk.finish()

    assert (desk.said, desk.github.api_calls) == (["Hello."], ["comment", "OnePull"])


def test_the_same_words_from_someone_else_or_from_later_are_no_echo(desk):
    desk.github.inject(faults.bad_gateway, on="comment", times=1)
    desk.say()
    desk.work()
    desk.remote.comment("outsider", "Hello.")
    desk.remote.label("bug")
    labels.add(desk.pk, actor=desk.committer, name="bug")
    desk.finish()
    with desk.github.earlier(minutes=-5):
        desk.remote.unlabel("bug")
        desk.remote.label("bug", by=desk.github.operator)

    heard = desk.read().events.filter(origin=Origin.SOURCE, kind__in=["commented", "labeled"])

    assert desk.said == ["Hello.", "Hello."]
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
    desk.say()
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
    desk.say()
    desk.finish()
    assert desk.fates == [FORBIDDEN]

    desk.retry_first()
    desk.finish()

    assert (desk.said, desk.fates) == (["Hello."], ["sent"])


def test_a_long_outage_loses_nothing_and_keeps_the_order(desk):
    desk.github.inject(faults.unavailable)
    for text in ("One.", "Two."):
        desk.say(text)
    for _ in range(24):
        desk.wait(hours=1)
    assert (desk.fates, desk.written) == (["sending"] * 2, ["comment"])

    desk.github.recover()
    desk.finish()

    assert desk.said == ["One.", "Two."]


def test_a_write_that_github_always_fails_on_does_not_block_the_rest_for_ever(desk):
    desk.github.inject(faults.unavailable, on="comment")
    desk.say()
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
    desk.say()

    desk.finish()

    assert [fate[:36] for fate in desk.fates] == ["refused: ReviewHub met an unexpected", "sent"]


def test_a_rate_limit_pauses_all_that_its_token_writes(desk):
    other = desk.pull(2).pk
    desk.github.inject(faults.primary_limit(), on="comment", times=1)
    desk.say()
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
    desk.say("Later.")
    desk.github.requests.clear()
    desk.wait(minutes=25)
    assert desk.github.requests == []
    assert Job.objects.filter(kind=work.DELIVER.name, run_after__gt=timezone.now() + timedelta(minutes=4))

    desk.finish()
    assert set(desk.fates) == {"sent"}
