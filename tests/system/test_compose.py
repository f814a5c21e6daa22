"""Runs the compose file's own commands as processes, since a Docker engine is not always at hand."""

import re
import secrets
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import redis
import yaml
from celery import Celery

from tests.support import servers
from tests.support.installation import Installation, http, kill, paused
from tests.support.needs import need
from tests.support.project import CLEAN, NAME

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
LONG_RUNNING = ("web", "worker", "beat")
PREFETCHED = 4  # By Celery, for each process.


def arguments_of(command):
    assert command[0] == "reviewhub"
    return command[1:]


def is_healthy(installation, service):
    return installation.run(*arguments_of(SERVICES[service]["healthcheck"]["test"][1:])).returncode == 0


@contextmanager
def hands_full(service, broker):
    """The bulk worker holds all the messages that it may, and so has stopped listening to Redis."""
    _, pool = service.workers("bulk")
    with paused(*pool):
        with Celery(broker=broker.url, set_as_current=False) as sender:
            for _ in range(2 * PREFETCHED * len(pool)):
                sender.send_task("jobs.work", ["bulk"], queue="bulk")
        client = redis.Redis.from_url(broker.url)

        def listeners():
            return [one for one in client.client_list() if one["cmd"] == "brpop" and int(one["idle"]) < 2]

        servers.wait_until(lambda: len(listeners()) < 2, "the bulk worker to stop listening")
        yield


@pytest.fixture
def deployment(tmp_path):
    need(servers.postgres_programs(), "PostgreSQL's programs")
    need(shutil.which("redis-server"), "redis-server")
    with servers.postgres() as database, servers.redis() as broker:
        values = {
            "DATABASE_URL": database.url,
            "REDIS_URL": broker.url,
            "REVIEWHUB_SECRET_KEY": secrets.token_hex(32),
        }
        deployment = Installation(tmp_path / "deployment")
        deployment.env |= {name: values[name] for name in SERVICES["web"]["environment"] if name in values}
        deployment.env |= {"REVIEWHUB_PORT": str(servers.free_port()), "REVIEWHUB_SYNC_SECONDS": "1"}
        deployment.env |= {"REVIEWHUB_WEB_PROCESSES": "2"}
        deployment.database, deployment.broker = database, broker
        yield deployment
        deployment.close()


def test_the_services_take_over_from_sqlite_and_outlast_redis_and_postgresql(
    deployment, installation, source, roster_file
):
    installation.output("add", source.path, "--name", NAME)
    installation.output("roster", "import", roster_file)
    installation.output("backup", backup := installation.folder / "backup.zip")
    deployment.output(*arguments_of(SERVICES["migrate"]["command"]))
    deployment.output("restore", backup)
    with psycopg.connect(deployment.database.url) as database:
        assert database.execute("SELECT * FROM pg_stats WHERE tablename = 'reviewers_member'").fetchone()
    assert not is_healthy(deployment, "worker")
    running = {name: deployment.start(*arguments_of(SERVICES[name]["command"])) for name in LONG_RUNNING}
    first_link = running["web"].wait_for(r"one-use link: (\S+)")
    url = first_link.partition("/-/")[0]
    servers.wait_until(lambda: http().get(f"{url}/readyz").ok, "readiness")
    assert all(is_healthy(deployment, service) for service in LONG_RUNNING)
    assert http().get(first_link).url.endswith("/-/welcome")
    kill(min(running["web"].descendants()))
    running["web"].wait_for("starting another")
    reviewer = deployment.api(url, NAME, "reviewer")
    assert reviewer.settled(1)["findings"]["P0"] == 1

    broker = redis.Redis.from_url(deployment.broker.url)
    assert broker.info("commandstats")["cmdstat_lpush"]["calls"] > 0
    broker.flushall()
    source.push_pull(2, CLEAN, "After the flush")
    reviewer.settled(2)

    with hands_full(running["worker"], deployment.broker):
        deployment.broker.kill()
    running["worker"].wait_for("(?s)Connection to broker lost.*Connection to broker lost")
    assert http().get(f"{url}/readyz").json()["checks"]["broker"] == "failure"
    assert reviewer.post("/pulls/1/reviewers", handle="second-reviewer")["stage"] == "in_review"
    head = source.push_pull(1, CLEAN, "Keep the name", onto="refs/pull/1/head")
    deployment.broker.start()

    servers.wait_until(lambda: reviewer.get("/pulls/1")["head"] == head, "the sync, which more jobs follow")
    deployment.database.kill()
    assert reviewer.get("/pulls/1") == {
        "detail": "ReviewHub cannot reach its database. Try again in a moment."
    }
    assert http().get(url).status_code == 503
    assert "FAIL  Database" in deployment.run("doctor").stdout
    deployment.database.start()

    pull = reviewer.settled(1, head)
    assert (len(pull["report"]["resolved"]), pull["reviewers"]) == (1, ["second-reviewer"])
    assert reviewer.post("/pulls/1/ready", head=head)["stage"] == "ready_for_committer"
    assert deployment.run("doctor").returncode == 0
    metrics = deployment.browser_of_admin().get(f"{url}/metrics").text
    assert re.search(r'request_seconds_count{status="5xx",view="home"} 1', metrics)
    assert not list(deployment.folder.rglob("*.sqlite3"))
    assert [service.stop() for service in running.values()] == [0, 0, 0]
    assert not [service.log for service in running.values() if re.search("crashed|EMERGENCY", service.log)]


def test_redis_over_tls_must_show_a_certificate_that_is_trusted(installation, source, tmp_path):
    need(shutil.which("redis-server") and shutil.which("openssl"), "redis-server and openssl")
    pem = tmp_path / "redis.pem"
    self_signed = [
        "openssl",
        "req",
        "-x509",
        "-nodes",
        "-subj",
        "/CN=redis",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run([*self_signed, "-keyout", pem, "-out", pem], check=True, capture_output=True)

    with servers.redis(certificate=pem) as broker:
        trusting = f"{broker.url}?ssl_ca_certs={pem}"
        refused = installation.run("add", source.path, "--name", NAME, REDIS_URL=broker.url)
        assert redis.Redis.from_url(trusting).llen("bulk") == 0
        assert "certificate verify failed" in refused.stderr
        installation.run("add", source.path, "--name", "acme/other", REDIS_URL=trusting)
        assert redis.Redis.from_url(trusting).llen("bulk") > 0


def test_every_service_waits_for_a_healthy_database():
    assert SERVICES.keys() == {"postgres", "redis", "migrate", *LONG_RUNNING}
    assert all("healthcheck" in SERVICES[name] for name in SERVICES.keys() - {"migrate"})
    assert SERVICES["migrate"]["depends_on"]["postgres"]["condition"] == "service_healthy"
    assert {SERVICES[name]["depends_on"]["migrate"]["condition"] for name in LONG_RUNNING} == {
        "service_completed_successfully"
    }


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["reviewhub"]
