from types import SimpleNamespace

from celery.concurrency.prefork import TaskPool

from reviewhub.jobs import tasks


def test_the_watch_for_a_stuck_pool_ends_with_the_pool():
    pool = TaskPool(limit=1)
    pool.close()
    pool.stop()

    assert tasks._stop_if_stuck(SimpleNamespace(pool=pool)) is None
