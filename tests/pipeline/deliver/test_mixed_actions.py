"""`benchmarks.writes` plays the same at its full size."""

from reviewhub.workflow import outbox
from tests.support.github.mixed_actions import play

ACTIONS, SEED = 40, 2
NOT_PLAYED = {"sent_back", "assignee_added", "assignee_removed"}  # They need a certain stage, or an issue.


def test_mixed_actions_arrive_exactly_once_though_one_reply_in_five_fails(db, github):
    calm = play(github, "acme/calm", actions=ACTIONS, chance=0, seed=SEED)
    stormy = play(github, "acme/stormy", actions=ACTIONS, chance=0.2, seed=SEED)

    assert (stormy.end, stormy.fates) == (calm.end, {"sent": ACTIONS})
    events = [event for pull in stormy.end["here"].values() for event in pull["events"]]
    assert {kind for kind, origin, *_ in events if origin == "source"} == {"pushed"}
    # The seed must make it a real test.
    assert stormy.kinds == (outbox.IN_OWN_NAME | outbox.IN_OUR_NAME) - NOT_PLAYED
    assert {is_late for _, is_late in stormy.struck} == {True, False}
