import pytest
from django.db import connection, transaction

from reviewhub.jobs import pacing

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def steps(monkeypatch):
    """Each item takes a little over half a stretch."""

    def run(count):
        done = []
        monkeypatch.setattr(pacing, "monotonic", lambda: 0.6 * pacing.STRETCH_SECONDS * len(done))
        monkeypatch.setattr(pacing, "sleep", lambda seconds: done.append("gap"))
        for item in pacing.with_gaps(range(count)):
            done.append(item)
        return done

    return run


def test_a_long_loop_leaves_gaps_where_writers_do_not_queue(steps):
    expected = {"sqlite": [0, 1, "gap", 2, 3, "gap", 4], "postgresql": [0, 1, 2, 3, 4]}

    assert steps(5) == expected[connection.vendor]


def test_it_never_rests_while_it_holds_the_lock(steps):
    with transaction.atomic():
        assert steps(5) == [0, 1, 2, 3, 4]
