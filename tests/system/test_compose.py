"""Runs the compose file's own commands as processes, since a Docker engine is not always at hand."""

import re
import shutil
from functools import partial
from pathlib import Path

import pytest
import redis
import yaml

from tests.support import servers
from tests.support.installation import http
from tests.support.needs import need
from tests.support.project import CLEAN, NAME

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
LONG_RUNNING = ("web", "worker", "beat")


def arguments_of(command):
    assert command[0] == "reviewhub"
    return command[1:]


def is_healthy(installation, service):
    return installation.run(*arguments_of(SERVICES[service]["healthcheck"]["test"][1:])).returncode == 0


@pytest.fixture
def deployment(unused_installation):
    need(servers.postgres_programs(), "PostgreSQL's programs")
    need(shutil.which("redis-server"), "redis-server")
    with servers.postgres() as database_url, servers.redis() as redis_url:
        values = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, "REVIEWHUB_SECRET_KEY": "for-a-test"}
        unused_installation.env |= {
            name: values[name] for name in SERVICES["web"]["environment"] if name in values
        }
        unused_installation.env |= {"REVIEWHUB_PORT": str(servers.free_port()), "REVIEWHUB_SYNC_SECONDS": "1"}
        yield unused_installation
        unused_installation.close()


def test_a_pull_request_goes_through_the_services(deployment, source, roster_file):
    deployment.output(*arguments_of(SERVICES["migrate"]["command"]))
    assert not any(is_healthy(deployment, service) for service in LONG_RUNNING)
    running = {name: deployment.start(*arguments_of(SERVICES[name]["command"])) for name in LONG_RUNNING}
    first_link = running["web"].wait_for(r"one-use link: (\S+)")
    for name in LONG_RUNNING:
        servers.wait_until(partial(is_healthy, deployment, name), f"the health check of {name}")
    assert http().get(first_link).url.endswith("/-/welcome")

    deployment.output("add", source.path, "--name", NAME)
    deployment.output("roster", "import", roster_file)
    url = first_link.partition("/-/")[0]
    reviewer, committer = (deployment.api(url, NAME, handle) for handle in ("reviewer", "committer"))
    assert reviewer.settled(1)["findings"]["P0"] == 1

    broker = redis.Redis.from_url(deployment.env["REDIS_URL"])
    assert broker.info("commandstats")["cmdstat_lpush"]["calls"] > 0
    broker.flushall()
    head = source.push_pull(1, CLEAN, "Keep the name", onto="refs/pull/1/head")
    assert len(reviewer.settled(1, head)["report"]["resolved"]) == 1
    assert reviewer.post("/pulls/1/ready", head=head)["stage"] == "ready_for_committer"
    assert committer.post("/pulls/1/reviews", verdict="approve", head=head)["stage"] == "approved"

    assert not list(deployment.folder.rglob("*.sqlite3"))
    assert [service.stop() for service in running.values()] == [0, 0, 0]
    assert not [service.log for service in running.values() if "Traceback" in service.log]


def test_every_service_waits_for_a_healthy_database():
    assert SERVICES.keys() == {"postgres", "redis", "migrate", *LONG_RUNNING}
    assert all("healthcheck" in SERVICES[name] for name in SERVICES.keys() - {"migrate"})
    assert SERVICES["migrate"]["depends_on"]["postgres"]["condition"] == "service_healthy"
    assert {SERVICES[name]["depends_on"]["migrate"]["condition"] for name in LONG_RUNNING} == {
        "service_completed_successfully"
    }


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["reviewhub"]
