import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from kombu import Connection
from kombu.exceptions import OperationalError

from reviewhub.jobs import runner
from reviewhub.jobs.celery import app
from reviewhub.jobs.kinds import KINDS, JobFailed, JobKind, RunAgain
from reviewhub.jobs.models import Job, Lane
from reviewhub.jobs.schedule import Scheduler
from reviewhub.jobs.spool import Transport
from tests.support.jobs import end_pauses, run_jobs
from tests.support.servers import wait_until

pytestmark = pytest.mark.django_db


@pytest.fixture
def declare():
    """Makes a kind of job that notes each subject that it runs, and each that it gives up."""
    before = dict(KINDS)

    def declare(behaviour=lambda subject: None, lane=Lane.BULK, **options):
        kind = JobKind(f"test-{len(KINDS)}", lane, **options)
        kind.ran, kind.given_up = [], []
        kind.handles(lambda subject: (kind.ran.append(subject), behaviour(subject)))
        kind.on_give_up(lambda subject, reason: kind.given_up.append((subject, reason)))
        return kind

    yield declare
    KINDS.clear()
    KINDS.update(before)


def raising(error, *, only=None):
    def behaviour(subject):
        if only in (None, subject):
            raise error

    return behaviour


def test_requests_for_one_subject_are_one_run(declare):
    kind = declare()
    kind.enqueue(1)
    kind.enqueue(1)

    run_jobs()

    assert kind.ran == [1]
    assert not Job.objects.exists()


def test_a_request_during_a_run_gets_another(declare):
    kind = declare(lambda subject: len(kind.ran) == 1 and kind.enqueue(subject))
    kind.enqueue(1)

    run_jobs()

    assert kind.ran == [1, 1]


def test_a_job_that_is_always_wanted_lets_others_have_their_turn(declare):
    kind = declare(lambda subject: len(kind.ran) == 1 and kind.enqueue(subject))
    kind.enqueue(1)
    kind.enqueue(2)

    run_jobs()

    assert kind.ran == [1, 2, 1]


def test_urgent_work_overtakes_a_backlog(declare):
    order = []
    slow, urgent = declare(order.append, priority=5), declare(order.append, priority=0)
    slow.enqueue(1, order=2)
    slow.enqueue(2, order=1)
    urgent.enqueue(3)

    run_jobs()

    assert order == [3, 2, 1]


def test_a_lane_runs_only_its_own_jobs(declare):
    declare().enqueue(1)

    assert not runner.run_next(Lane.QUICK, "worker")


def test_work_asked_for_by_a_failed_transaction_is_not_done(declare):
    with transaction.atomic():
        declare().enqueue(1)
        transaction.set_rollback(True)

    assert not Job.objects.exists()


@pytest.mark.logs_errors
def test_a_job_that_always_crashes_is_given_up_and_stops_no_other(declare):
    kind = declare(raising(ZeroDivisionError("secret detail"), only=1), max_attempts=3)
    kind.enqueue(1)
    kind.enqueue(2)

    run_jobs()

    assert kind.ran == [1, 2, 1, 1]
    assert kind.given_up == [
        (1, "ReviewHub met an unexpected ZeroDivisionError. The worker's log has the details.")
    ]


def test_a_permanent_failure_is_not_retried_until_someone_asks_again(declare):
    kind = declare(raising(JobFailed("Bad token", is_permanent=True)))
    kind.enqueue(1)
    run_jobs()
    assert (kind.ran, Job.objects.get().error) == ([1], "Bad token")

    kind.enqueue(1)
    run_jobs()

    assert kind.ran == [1, 1]


def test_a_pause_holds_its_group_and_frees_the_worker(declare):
    kind = declare(raising(RunAgain(timezone.now() + timedelta(hours=1), pause_group=True), only=1))
    kind.enqueue(1, group="github")
    kind.enqueue(2, group="github")
    kind.enqueue(3)

    run_jobs()
    kind.enqueue(1, group="github")
    run_jobs()

    assert kind.ran == [1, 3]


def test_a_group_runs_one_job_at_a_time(declare):
    kind = declare()
    kind.enqueue(1, group="github")
    kind.enqueue(2, group="github")

    assert runner.claim(Lane.BULK, "one").subject == 1
    assert runner.claim(Lane.BULK, "two") is None


def test_the_job_of_a_dead_worker_runs_again_once_its_lease_ends(declare):
    kind = declare()
    kind.enqueue(1)
    runner.claim(Lane.BULK, "doomed")
    runner.sweep()
    assert Job.objects.get().state == Job.State.RUNNING

    Job.objects.update(lease_ends=timezone.now())
    runner.sweep()
    end_pauses()
    run_jobs()

    assert kind.ran == [1]


def test_a_worker_that_lost_its_lease_cannot_finish_anothers_run(declare):
    def stall(subject):
        runner.release(["slow"])
        runner.claim(Lane.BULK, "successor")

    declare(stall).enqueue(1)

    runner.run_next(Lane.BULK, "slow")

    assert Job.objects.get().worker == "successor"


@pytest.mark.django_db(transaction=True)
def test_a_long_job_keeps_its_lease(declare, monkeypatch):
    monkeypatch.setattr(runner, "LEASE", timedelta(seconds=0.2))

    def outlast_the_lease(subject):
        first = Job.objects.get().lease_ends
        wait_until(lambda: Job.objects.get().lease_ends > first, "a renewal", seconds=20)

    declare(outlast_the_lease).enqueue(1)
    runner.run_next(Lane.BULK, "worker")

    assert not Job.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_run_each_job_once(declare):
    kind = declare()
    for subject in range(40):
        kind.enqueue(subject)

    def work(name):
        while runner.run_next(Lane.BULK, name):
            pass
        connection.close()

    threads = [threading.Thread(target=work, args=[f"worker-{n}"]) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert sorted(kind.ran) == list(range(40))


def test_the_spool_loses_nothing_to_a_reader_that_polls_while_it_is_written(tmp_path):
    options = {
        "data_folder_in": tmp_path,
        "data_folder_out": tmp_path,
        "control_folder": tmp_path / "control",
    }

    def connect():
        return Connection(transport=Transport, transport_options=options | {"polling_interval": 0})

    def write():
        with connect() as broker, broker.SimpleQueue("race") as queue:
            for number in range(300):
                queue.put(number)

    with connect() as broker, broker.SimpleQueue("race", no_ack=True) as queue:
        writer = threading.Thread(target=write)
        writer.start()
        received = [queue.get(timeout=30).payload for _ in range(300)]
        writer.join()

    assert sorted(received) == list(range(300))


def test_the_schedule_logs_an_outage_once_and_carries_on(monkeypatch, caplog):
    scheduler = Scheduler(app)
    sweep = scheduler.schedule["jobs.sweep"]

    def refuse(*arguments, **options):
        raise OperationalError("Connection refused.")

    with monkeypatch.context() as outage:
        outage.setattr(app, "send_task", refuse)
        for _ in range(3):
            scheduler.apply_entry(sweep)
    for _ in range(3):
        scheduler.apply_entry(sweep)

    assert caplog.messages == [
        "The broker is not answering, so the schedule waits for it: Connection refused.",
        "The broker is answering again",
    ]
