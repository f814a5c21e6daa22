from dataclasses import replace
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewhub.pulls.models import Event, RunState, Stage
from tests.workflow.history import AUTHOR, COMMITTER, OPENED, OTHER_REVIEWER, OUTSIDER, REVIEWER, History

PEOPLE = st.sampled_from([AUTHOR, REVIEWER, OTHER_REVIEWER, COMMITTER, OUTSIDER])
BY_ONE = ["approve", "object", "ask", "have_dismissed", "say", "assign", "edit", "rebase", "escalate"]
SWITCHES = [Event.Kind.DRAFTED, Event.Kind.UNDRAFTED, Event.Kind.CLOSED, Event.Kind.REOPENED]
STEP = st.one_of(
    *(st.tuples(st.just(name), PEOPLE) for name in BY_ONE),
    st.tuples(st.just("hand_over"), PEOPLE, PEOPLE),
    st.tuples(st.sampled_from(["label", "unlabel"]), PEOPLE, st.sampled_from(["hold", "action-required"])),
    st.tuples(st.just("check"), st.sampled_from(RunState), st.sampled_from(["tests", "pre-run-check"])),
    st.tuples(st.just("event"), st.sampled_from(SWITCHES), PEOPLE),
    st.tuples(st.just("settle")),
)
STEPS = st.lists(st.tuples(STEP, st.booleans()), min_size=3, max_size=16)


def history_of(steps):
    history = History().wait(hours=1)
    for (name, *arguments), is_simultaneous in steps:
        getattr(history.wait(hours=-is_simultaneous), name)(*arguments)
    return history


@settings(max_examples=150)
@given(STEPS, st.randoms(use_true_random=True))
def test_the_order_in_which_facts_arrive_changes_nothing(steps, random):
    history = history_of(steps)
    facts, expected = history.facts, history.decide()

    def shuffled(items):
        return random.sample(list(items), len(items))

    lists = ("reviews", "events", "assignments", "escalations", "labels")
    history.facts = replace(
        facts,
        checks={head: shuffled(runs) for head, runs in shuffled(facts.checks.items())},
        diffs=dict(shuffled(facts.diffs.items())),
        **{name: shuffled(getattr(facts, name)) for name in lists},
    )

    assert history.decide() == expected


@settings(max_examples=150)
@given(STEPS)
def test_somebody_has_the_turn_and_no_clock_runs_backwards(steps):
    history = history_of(steps)
    outcome = history.decide()

    assert outcome.waits or outcome.stage == Stage.APPROVED
    assert all(OPENED <= wait.since <= history.now for wait in outcome.waits)
    assert timedelta() <= outcome.with_project_before <= history.now - OPENED
