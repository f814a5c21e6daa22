from collections import Counter
from datetime import date
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from reviewers.availability import Availability
from reviewers.balancing import Need, balance
from reviewers.models import Role

EXPERT, COLLEAGUE, NEWCOMER, COMMITTER = PEOPLE = range(4)


def reviewer(**state):
    return Availability(Role.REVIEWER, **state)


def committer(**state):
    return Availability(Role.COMMITTER, **state)


def test_one_expert_does_not_get_them_all():
    team = {EXPERT: reviewer(), COLLEAGUE: reviewer(), NEWCOMER: reviewer(), COMMITTER: committer()}

    plan = balance([Need({EXPERT: 0.9, COLLEAGUE: 0.1, COMMITTER: 1})] * 40, team)

    assert Counter(plan) == {EXPERT: 15, COLLEAGUE: 15, NEWCOMER: 10}


def test_present_loads_are_evened_out():
    team = {EXPERT: reviewer(load=20), COLLEAGUE: reviewer(load=4), NEWCOMER: reviewer()}

    assert Counter(balance([Need()] * 10, team)) == {COLLEAGUE: 3, NEWCOMER: 7}


def test_a_pull_request_keeps_its_only_expert():
    team = {EXPERT: reviewer(capacity=1), COLLEAGUE: reviewer(), NEWCOMER: reviewer()}
    needs = [Need({EXPERT: 1, COLLEAGUE: 0.05}), Need({EXPERT: 0.1})]

    assert balance(needs, team) == balance(needs, team, needs_evidence=True) == [COLLEAGUE, EXPERT]


def test_a_committer_gets_a_first_look_only_when_no_reviewer_fits_or_is_free():
    team = {EXPERT: reviewer(load=9), COMMITTER: committer()}
    full = team | {EXPERT: reviewer(load=9, capacity=10)}

    assert balance([Need({EXPERT: 0.1, COMMITTER: 0.9}), Need()], team) == [EXPERT, EXPERT]
    assert balance([Need({COMMITTER: 0.2})], team) == [COMMITTER]
    assert balance([Need(), Need({EXPERT: 0.5})], full) == [COMMITTER, EXPERT]


def test_where_room_is_short_the_earlier_ones_are_served():
    needs = [Need({EXPERT: 0.1}), Need({EXPERT: 0.9})]

    assert balance(needs, {EXPERT: reviewer(capacity=1)}) == [EXPERT, None]


people = st.sampled_from(PEOPLE)
fits = st.dictionaries(people, st.integers(1, 10).map(lambda tenths: tenths / 10))
any_needs = st.lists(st.builds(Need, fits, st.sets(people, max_size=1), st.booleans()), max_size=3)
states = st.builds(
    Availability,
    st.sampled_from([Role.REVIEWER, Role.COMMITTER]),
    load=st.integers(0, 2),
    capacity=st.none() | st.integers(0, 3),
    away_until=st.sampled_from([None, None, None, date(2030, 1, 1)]),
    accepts_suggestions=st.sampled_from([True, True, True, False]),
)


def is_allowed(plan, needs, team, needs_evidence):
    return all(
        person not in need.barred
        and team[person].accepts_suggestions
        and not team[person].away_until
        and (team[person].capacity is None or team[person].load + plan.count(person) <= team[person].capacity)
        and (team[person].role == Role.COMMITTER or not need.is_final_look)
        and (person in need.fits or not needs_evidence)
        for need, person in zip(needs, plan, strict=True)
        if person is not None
    )


@given(any_needs, st.fixed_dictionaries(dict.fromkeys(PEOPLE, states)), st.booleans())
def test_a_plan_breaks_no_rule_and_none_could_serve_more(needs, team, needs_evidence):
    every_plan = product([None, *PEOPLE], repeat=len(needs))
    allowed = [plan for plan in every_plan if is_allowed(plan, needs, team, needs_evidence)]

    plan = tuple(balance(needs, team, needs_evidence=needs_evidence))

    assert plan in allowed
    assert plan.count(None) == min(each.count(None) for each in allowed)


@given(st.lists(st.builds(Need, fits), min_size=4, max_size=4))
def test_no_plan_has_more_evidence_or_better_fits(needs):
    def merit(plan):
        found = [need.fits[person] for need, person in zip(needs, plan, strict=True) if person in need.fits]
        return len(found), round(sum(found), 1)

    one_each = (plan for plan in product(PEOPLE, repeat=4) if len(set(plan)) == 4)

    assert merit(balance(needs, dict.fromkeys(PEOPLE, reviewer(capacity=1)))) == max(map(merit, one_each))
