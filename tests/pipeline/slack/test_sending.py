"""Order, pace, and what happens when Slack does not take a message."""

from datetime import timedelta
from itertools import pairwise

import pytest

from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pipeline.slack import batches, job
from reviewhub.pulls.models import SlackMessage
from reviewhub.workflow.actions import slack_channels
from tests.support.slack import add_channel, an_admin, expedite, states
from tests.support.stored import StoredRepository, hand_off


@pytest.fixture(autouse=True)
def channel(stored, slack):
    return add_channel(stored.repository, slack.url())


def gaps(slack):
    return [later - earlier for earlier, later in pairwise(slack.requests)]


def send_test(channel):
    slack_channels.send_test(channel.repository, channel.pk, actor=an_admin())


def retry(message):
    slack_channels.retry(message.channel.repository, message.pk, actor=an_admin())


def test_repositories_that_share_a_webhook_share_its_order_and_pace(stored, slack, clock):
    other = StoredRepository("acme/gadgets")
    add_channel(other.repository, slack.url())
    for number, each in enumerate([stored, other, stored], 1):
        expedite(each.open(number))
    assert Job.objects.filter(lane=Lane.SLACK).count() == 1

    clock.send_all()
    expedite(other.open(4))
    clock.send_all()

    assert [text.split()[1] for text in slack.texts()] == ["#1", "#2", "#3", "#4"]
    assert min(gaps(slack)) >= timedelta(seconds=1)


def test_a_burst_is_one_message_of_few_queries(stored, slack, clock, channel, django_assert_max_num_queries):
    for number in range(1, 13):
        expedite(stored.open(number, title="<&>" * 66))
    hand_off(stored.pull(1))

    with django_assert_max_num_queries(2):
        batches.worded(batches.next_for(channel))
    clock.send_all()

    (text,) = slack.texts()
    assert text.startswith("*13 updates in acme/widgets*\n*Ready for a committer: 1*\n• #1 ")
    assert "*Expedited: 12*" in text
    assert states() == ["sent"] * 13


def test_a_steady_stream_is_held_to_ten_a_minute(slack, clock, channel):
    for _ in range(11):
        send_test(channel)
        clock.send_all()

    assert slack.requests[-1] - slack.requests[0] > timedelta(seconds=59)


def test_retry_after_holds_back_the_whole_webhook_and_costs_no_try(stored, slack, clock):
    slack.answer(429, "rate_limited", {"Retry-After": "120"}, times=7)
    expedite(stored.open(1))
    expedite(stored.open(2))

    clock.send_all()

    assert [text.split()[1] for text in slack.texts()] == ["#1", "#2"]
    assert min(gaps(slack)[:7]) >= timedelta(seconds=120)


def test_an_outage_is_retried_six_times_and_then_by_hand(stored, slack, clock):
    slack.answer(503, "", times=6)
    expedite(stored.open(1))

    clock.send_all()

    message = SlackMessage.objects.get()
    assert (message.state, message.reason, len(slack.requests)) == ("failed", "Slack failed (HTTP 503).", 6)
    assert sum(gaps(slack), timedelta()) > timedelta(minutes=50)

    retry(message)
    retry(message)
    clock.send_all()

    assert (states(), len(slack.posted)) == (["sent"], 1)


def test_a_notice_that_has_grown_old_is_dropped_and_later_forgotten(stored, slack, clock):
    slack.answer(429, "rate_limited", {"Retry-After": "50000"})
    expedite(stored.open(1))

    clock.send_all()

    assert (states(), slack.posted) == (["dropped"], [])
    assert "within 12 hours. Slack asked for a pause" in SlackMessage.objects.get().reason
    clock.wait(days=30)
    job.forget_old_messages()
    assert states() == []


def test_what_may_have_arrived_is_not_sent_twice_and_holds_up_nothing(stored, slack, clock):
    slack.take_without_answering()
    slack.answer(400, "invalid_blocks")
    for number in (1, 2, 3):
        expedite(stored.open(number))

    clock.send_all()

    assert (states(), len(slack.requests)) == (["unsure", "failed", "sent"], 3)


def test_a_worker_that_dies_while_sending_causes_no_second_copy(stored, slack, clock, monkeypatch):
    expedite(stored.open(1))
    expedite(stored.open(2))
    send = job.slack.send

    def send_and_die(url, message):
        send(url, message)
        raise SystemExit

    monkeypatch.setattr(job.slack, "send", send_and_die)
    with pytest.raises(SystemExit):
        clock.send_all()
    monkeypatch.setattr(job.slack, "send", send)
    runner.release(["tests"])
    clock.send_all()

    assert (states(), len(slack.posted)) == (["unsure", "sent"], 2)


def test_a_dead_webhook_is_left_alone_until_a_test_revives_it(stored, slack, clock, channel):
    slack.answer(410, "channel_is_archived")
    for number in (1, 2):
        expedite(stored.open(number))
        clock.send_all()
    assert (states(), len(slack.requests)) == (["failed", "failed"], 1)

    send_test(channel)
    expedite(stored.open(3))
    clock.send_all()

    assert states() == ["failed", "failed", "sent", "sent"]


def test_the_demo_sends_nothing_even_with_a_channel(stored, slack, clock, settings):
    settings.DEMO = True
    expedite(stored.open(1))

    clock.send_all()

    assert (states(), slack.requests) == (["failed"], [])
