import json
from contextlib import suppress
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from reviewhub.accounts.models import ApiToken
from reviewhub.errors import BadInput
from reviewhub.jobs.models import Heartbeat, Job
from reviewhub.pulls import work
from reviewhub.pulls.models import Repository, SyncState
from tests.support.github import faults, syncing
from tests.support.jobs import run_jobs
from tests.support.pages import Page
from tests.support.slack import an_admin
from tests.support.stored import StoredRepository, person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def data_folder(settings):
    (settings.DATA_DIR / "spool").mkdir(parents=True, exist_ok=True)


def everything_runs(git_version="2.39.5"):
    for duty in ("quick", "bulk", "schedule"):
        Heartbeat.objects.record(duty, duty=duty, host="elsewhere", git_version=git_version)


def doctor():
    """What is not in order, by subject."""
    with suppress(CommandError):
        call_command("doctor", "--format", "json", stdout=(output := StringIO()))
    checks = json.loads(output.getvalue())["checks"]
    troubles = [
        each for each in checks if each["verdict"] != "ok" and each["subject"] not in ("Settings", "Disk")
    ]
    return {each["subject"]: f"{each['verdict']}: {each['found']} {each['remedy']}" for each in troubles}


def status_page():
    (browser := Client()).force_login(an_admin())
    return Page.at(browser, "/-/status")


def test_what_is_down_is_named_with_its_remedy(settings, client):
    assert doctor().keys() == {"Workers", "Schedule"}
    with pytest.raises(CommandError, match="2 checks failed"):
        call_command("doctor", stdout=StringIO())
    assert client.get("/readyz").status_code == 503

    everything_runs()
    assert doctor() == {}
    assert client.get("/readyz").json()["status"] == "ok"

    everything_runs(git_version="2.34.1")
    settings.CELERY_BROKER_URL = "redis://:hunter2-secret@127.0.0.1:9/0"
    troubles = doctor()
    assert troubles["git"] == "failure: elsewhere has git 2.34.1. Install git 2.38 or newer there."
    assert "Check REDIS_URL" in troubles["Broker"]
    assert "hunter2" not in status_page().text
    assert client.get("/readyz").json()["checks"]["broker"] == "failure"


def test_a_redis_url_that_cannot_be_read_is_not_quoted(settings):
    settings.CELERY_BROKER_URL = "redis://:hunter2/secret@127.0.0.1:9/0"

    assert doctor()["Broker"] == "failure: REDIS_URL cannot be read. Percent-encode symbols in its password."


def test_a_database_of_a_newer_version_is_left_alone():
    MigrationRecorder(connection).record_applied("pulls", "9999_later")

    assert "A newer version" in doctor()["Database"]
    with pytest.raises(BadInput, match="A newer version"):
        call_command("sync")


def test_github_is_not_asked_during_a_rate_limit(github):
    everything_runs()
    syncing.read(syncing.add(github.create_repository()))
    work.request_checkups()
    run_jobs()
    SyncState.objects.update(paused_until=timezone.now() + timedelta(hours=1))
    github.requests.clear()

    work.request_checkups()
    run_jobs()

    assert list(doctor()) == ["Last sync"]
    assert github.api_calls == []


def test_githubs_permissions_and_quota_and_the_last_sync(github, settings):
    everything_runs()
    repository = syncing.read(syncing.add(hosted := github.create_repository()))
    assert doctor() == {}

    github.inject(faults.forbidden, on="issues")
    github.quota_left = 120
    SyncState.objects.update(finished_at=timezone.now() - timedelta(hours=3))
    troubles = doctor()
    assert troubles["Permissions"] == "failure: Issues cannot be read. Give the token read access to them."
    assert "120 of 5,000 for REST" in troubles["Quota"]
    assert "3\N{NO-BREAK SPACE}hours ago" in troubles["Last sync"]

    Job.objects.all().delete()
    github.requests.clear()
    asking = status_page().press("Ask GitHub again")
    assert github.api_calls == [], "no page waits for GitHub"
    assert "Asking GitHub" in asking.text
    run_jobs()
    assert "Issues cannot be read" in status_page().text

    github.recover()
    github.may_triage = False
    assert "Permissions" not in doctor(), "while writing is off"
    Repository.objects.update(writes_since=timezone.now(), status_report="check")
    assert "the Triage role" in doctor()["Permissions"]
    github.app.configure(settings)
    assert f"not installed on {repository}" in doctor()["GitHub"]
    github.app.install(hosted)
    github.app.permissions["checks"] = "read"
    assert "Checks cannot be written. Give the App write access" in doctor()["Permissions"]


@pytest.mark.logs_errors
def test_a_failed_job_is_listed_and_can_be_retried(project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(work.ANALYZE, "handler", lambda pull_id: 1 / 0)
        assert project.open(1).analysis == "failed"
    assert project.api_of(None).get("/pulls", q="is:analysis_failed").json()["count"] == 1
    assert "ZeroDivisionError" in doctor()["Job analyze acme/widgets#1"]

    page = status_page().press("Retry analyze acme/widgets#1")
    run_jobs()

    assert "Trying 1 job again." in page.text
    assert project.pull(1).analysis == "done"
    assert "Failed jobs" not in doctor()


def test_metrics_are_for_admins(client):
    everything_runs()
    StoredRepository(is_public=False).open(1)
    Job.objects.all().delete()
    Job.objects.create(kind="sync", subject=1, lane="bulk", priority=0, state="failed")
    client.get("/healthz")

    def scrape(holder):
        return client.get("/metrics", headers={"Authorization": f"Bearer {ApiToken.objects.issue(holder)}"})

    assert scrape(person("committer")).status_code == 401
    families = text_string_to_metric_families(scrape(an_admin()).text)
    values = {(each.name, *sorted(each.labels.values())): each.value for f in families for each in f.samples}
    assert values["reviewhub_jobs", "bulk", "failed"] == 1
    assert values["reviewhub_jobs", "failed", "quick"] == 0
    assert values["reviewhub_workers", "bulk"] == 1
    assert values["reviewhub_open_pulls_by_stage", "acme/widgets", "needs_reviewer"] == 1
    assert values["reviewhub_request_seconds_count", "2xx", "health"] >= 1
