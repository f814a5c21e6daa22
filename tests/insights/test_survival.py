import math

from hypothesis import given
from hypothesis import strategies as st

from reviewhub.insights.survival import percentiles


def test_the_textbook_trial():
    """Weeks of remission under 6-MP, whose median is 23 and whose curve never falls below 0.448."""
    relapsed, censored = [6, 6, 6, 7, 10, 13, 16, 22, 23], [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]

    assert percentiles(relapsed, censored, [0.25, 0.5, 0.9]) == [(13, True), (23, True), (35, False)]


def test_those_still_waiting_lengthen_the_figure():
    assert percentiles([1, 2, 9], [], [0.5]) == [(2, True)]
    assert percentiles([1, 2, 9], [5, 20], [0.5]) == [(9, True)]
    assert percentiles([], [5, 20], [0.5]) == [(20, False)]


@given(st.lists(st.integers(0, 50), min_size=1))
def test_with_every_wait_ended_they_are_the_plain_percentiles(waits):
    by_rank = [(sorted(waits)[math.ceil(len(waits) * tenths / 10) - 1], True) for tenths in (5, 9)]

    assert percentiles(waits, [], [0.5, 0.9]) == by_rank
