from reviewhub.jobs import runner
from reviewhub.jobs.models import Lane
from reviewhub.pipeline import tasks
from reviewhub.pulls import work
from reviewhub.pulls.models import Urgency
from tests.support.jobs import run_jobs
from tests.support.slack import Clock


def test_silence_makes_a_pull_request_overdue_and_the_quick_lane_is_spared(project, monkeypatch):
    assert project.open(1, days_ago=0).urgency == Urgency.ON_TIME
    Clock(monkeypatch).wait(days=20)

    tasks.follow_the_clock()

    assert not runner.run_next(Lane.QUICK, "tests")
    run_jobs()
    assert project.pull().urgency == Urgency.OVERDUE


def test_a_repository_is_restaged_by_one_job_at_a_time(project):
    run_jobs()
    work.request_restaging(project.repository, is_awaited=False)
    assert runner.claim(Lane.BULK, "tests").kind == work.RESTAGE_BY_THE_CLOCK.name

    work.request_restaging(project.repository)

    assert runner.claim(Lane.QUICK, "tests") is None
