from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from reviewhub.pipeline.slack import digest
from reviewhub.pipeline.slack.links import Links
from reviewhub.pipeline.tasks import queue_due_digests
from reviewhub.pulls.models import PullRequest, SlackChannel, SyncState
from reviewhub.workflow.actions import slack_channels
from reviewhub.workflow.slack import digests
from reviewhub.workflow.slack.choice import ChannelChoice
from tests.support.slack import SITE, add_channel, an_admin, expedite, states
from tests.support.stored import browser_of, hand_off, review


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture
def tick(clock, slack):
    """The schedule and the worker, at a moment. Returns how many digests there have been."""

    def tick(moment):
        clock.go_to(at(moment))
        queue_due_digests()
        clock.send_all()
        return len(slack.posted)

    return tick


@pytest.fixture
def channel(stored, slack, clock):
    """At 09:00 in Shanghai, which is 01:00 UTC. It is added just after that."""
    clock.go_to(at("2027-03-01 01:05"))
    return add_channel(stored.repository, slack.url(), "digest", time_zone="Asia/Shanghai")


@pytest.mark.parametrize(
    ("local", "after", "expected"),
    [
        (time(9), "2027-03-13 12:00", ["2027-03-13 14:00", "2027-03-14 13:00", "2027-03-15 13:00"]),
        (time(2, 30), "2027-03-13 12:00", ["2027-03-14 07:30", "2027-03-15 06:30"]),  # skipped on the 14th
        (time(1, 30), "2027-11-06 12:00", ["2027-11-07 05:30", "2027-11-08 06:30"]),  # twice on the 7th
    ],
)
def test_each_day_has_one_when_the_clocks_change(local, after, expected):
    channel, times = SlackChannel(digest_time=local, time_zone="America/New_York"), [at(after)]

    for _ in expected:
        times.append(digests.next_after(channel, times[-1]))

    assert times[1:] == [at(each) for each in expected]


def test_it_comes_once_a_day_and_once_after_downtime(channel, tick, slack):
    assert [tick(each) for each in ("2027-03-01 01:06", "2027-03-02 00:59")] == [0, 0]
    assert [tick(each) for each in ("2027-03-02 01:00", "2027-03-02 01:01")] == [1, 1]
    assert [tick(each) for each in ("2027-03-07 09:00", "2027-03-07 09:01")] == [2, 2]
    assert [tick(each) for each in ("2027-03-11 00:55", "2027-03-11 01:00")] == [2, 3]
    assert slack.texts()[0] == "Reviews in acme/widgets, Tuesday 2 March\n*No open pull requests*"


def test_two_schedulers_queue_one(channel, clock):
    clock.go_to(at("2027-03-02 01:00"))

    for as_each_read_it in [SlackChannel.objects.get(), SlackChannel.objects.get()]:
        digests.queue_for(as_each_read_it)

    assert states() == ["waiting"]


def test_a_later_time_brings_no_second_one_that_day(channel, tick):
    tick("2027-03-02 01:00")
    wanted = replace(ChannelChoice.of(channel), digest_time=time(10))

    slack_channels.change(channel.repository, channel.pk, actor=an_admin(), wanted=wanted)

    assert [tick(each) for each in ("2027-03-02 02:00", "2027-03-03 01:00", "2027-03-03 02:00")] == [1, 1, 2]


def test_none_is_sent_during_a_first_sync_or_as_it_ends(channel, tick):
    SyncState.objects.update(finished_at=None)
    tick("2027-03-02 01:00")
    SyncState.objects.update(finished_at=timezone.now())

    assert (tick("2027-03-02 01:30"), states()) == (0, ["dropped"])


def test_it_tells_what_waits_and_every_link_opens(stored, channel, tick, slack):
    stored.open(1, days_ago=20)
    expedite(stored.open(2, days_ago=0))
    hand_off(stored.open(3))
    review(stored.open(4), "committer")
    stored.repository.issues.create(
        number=9, title="Slow", created_at=timezone.now(), updated_at=timezone.now()
    )
    SyncState.objects.update(error="GitHub is down.", finished_at=at("2027-03-01 12:00"))

    tick("2027-03-02 01:00")

    assert slack.texts()[0].splitlines()[1:] == [
        "*4 open pull requests*",
        "Needs a reviewer 2 · Ready for a committer 1 · Approved 1",
        "*Expedited: 1*",
        "• #2 Change 2 · author · needs a reviewer",
        "*Waiting for a committer: 1*",
        "• #3 Change 3 · author · under a day",
        "*Waiting longest for a reviewer: 2*",
        "• #1 Change 1 · author · 20 days",
        "• #2 Change 2 · author · under a day",
        "*To rescue: 2*",
        "Approved but unmerged 1 · Overdue 1",
        "*Issues to triage: 1*",
        "Syncing fails, so this is as of 1 March, 20:00 CST.",
    ]
    admin = browser_of("admin")
    assert {admin.get(link.removeprefix(SITE)).status_code for link in set(slack.posted[0].links)} == {200}


def test_it_stays_small_whatever_the_backlog(stored, channel, tick, slack, django_assert_max_num_queries):
    now, title = timezone.now(), "<!channel> &" * 17
    pulls = PullRequest.objects.bulk_create(
        PullRequest(
            repository=stored.repository,
            number=number,
            title=title,
            stage=("needs_reviewer", "ready_for_committer")[number % 2],
            created_at=now,
            updated_at=now,
            waiting_since=now - timedelta(days=number),
            owed_since=now,
        )
        for number in range(1, 41)
    )
    for pull in pulls:
        pull.turns.create(pool="reviewers", task="review", since=now)

    with django_assert_max_num_queries(14):
        digest.today(Links(stored.repository, SITE), ZoneInfo("UTC"))
    tick("2027-03-02 01:00")

    assert "*Waiting longest for a reviewer: 5 of 20*\n• #40 " in slack.texts()[0]
    assert slack.posted[0].pings == []
