import time
from itertools import pairwise

from reviewhub.pulls.models import WritePace
from reviewhub.workflow.actions import labels, reviews


def use_up(count, *, minutes_ago):
    times = [time.time() - minutes_ago * 60] * count
    WritePace.objects.update_or_create(pk=WritePace.EVERYONE, defaults={"recent": times})


def test_writes_to_different_pull_requests_are_a_second_apart(desk):
    arrivals = []
    desk.github.inject(lambda request, usual: arrivals.append(time.time()) or usual(), on="label")
    for number in (1, 2):
        labels.add(desk.pull(number).pk, actor=desk.committer, name="bug")

    while "sending" in desk.fates:
        desk.work()
        time.sleep(0.05)

    assert [later - earlier >= 1 for earlier, later in pairwise(arrivals)] == [True]


def test_the_hours_allowance_is_kept(desk):
    use_up(499, minutes_ago=30)
    for name in ("one", "two"):
        labels.add(desk.pk, actor=desk.committer, name=name)

    desk.work()
    desk.wait(minutes=29)
    assert desk.remote.labels == ["one"]

    desk.wait(minutes=1)
    assert desk.remote.labels == ["one", "two"]


def test_upkeep_goes_after_clicks_and_leaves_them_most_of_the_allowance(desk):
    use_up(198, minutes_ago=30)
    desk.start_upkeep(status_report="comment")
    labels.add(desk.pk, actor=desk.committer, name="bug")
    for _ in range(4):
        desk.wait(seconds=10)
    assert desk.written == ["label", "comment"]

    reviews.mark_ready(desk.pk, actor=desk.reviewer, seen_head=desk.remote.head)
    desk.wait(seconds=10)
    assert desk.written == ["label", "comment", "review"]

    desk.finish()
    assert [len(pull.comments) for pull in desk.hosted.pulls.values()] == [1, 1]
