import os
import signal
import socket

from tests.support.installation import http, kill, paused, still_running
from tests.support.project import CLEAN, FILES, NAME
from tests.support.servers import free_port, wait_until


def test_one_command_takes_a_pull_request_to_a_committer_and_finds_more(installation, source, roster_file):
    installation.env["REVIEWHUB_SYNC_SECONDS"] = "2"
    server = installation.serve(source.path, "--name", NAME, "--roster", roster_file)
    api = installation.api(server.url, NAME, "reviewer")

    pull = api.settled(1)

    assert pull["findings"] == {"P0": 1, "P1": 0, "P2": 0, "P3": 0}
    assert pull["suggestions"][0] == {
        "handle": "reviewer",
        "reasons": ["Wrote 1 earlier change to widgets/core.py"],
    }
    assert api.post("/pulls/1/reviewers", handle="reviewer")["stage"] == "in_review"
    assert (
        api.post("/pulls/1/ready", head=pull["head"], note="Nothing uses it")["stage"]
        == "ready_for_committer"
    )
    server.wait_for(f"{NAME}: 1 open, up to date")

    source.push_pull(2, CLEAN, "Spin faster")
    assert api.settled(2)["title"] == "Spin faster"


def test_a_model_gets_a_worker_of_its_own_so_a_stalled_one_holds_nothing_up(
    installation, source, model_server
):
    server = installation.serve(source.path, "--name", NAME)
    server.wait_for("up to date")
    standing, admin, address = server.descendants(), http(), f"{server.url}/{NAME}/settings/model"
    admin.get(installation.output("login-link", "lead", "--admin"))
    admin.get(address)
    model_server.stall()
    limits = {"daily_tokens": 10_000, "context_tokens": 4_096, "timeout_seconds": 600}
    said = {
        "csrfmiddlewaretoken": admin.cookies["reviewhub_csrf"],
        "url": model_server.url,
        "name": "scripted",
    }

    assert "Testing the endpoint" in admin.post(address, said | limits).text

    wait_until(lambda: model_server.requests, "the model's worker")
    assert len(server.descendants() - standing) >= 2
    source.push_pull(2, CLEAN, "Spin faster")
    installation.output("sync", "--wait")
    assert "Spin faster" in admin.get(f"{server.url}/{NAME}/pulls").text
    model_server.stopping.set()


def test_owner_and_name_are_read_from_github_and_the_printed_link_works_once(installation, github):
    repository = github.create_repository(NAME, FILES)
    repository.open_pull(CLEAN, title="Spin faster")
    installation.env |= {"REVIEWHUB_GITHUB_URL": github.url, "GITHUB_TOKEN": github.token}

    server = installation.serve(NAME)
    server.wait_for(f"{NAME}: 1 open, up to date")

    assert "Spin faster" in http().get(server.url).text
    assert github.token not in server.log
    assert http().get(server.link).url == f"{server.url}/-/welcome"
    assert http().get(server.link).status_code == 403


def test_ctrl_c_stops_everything_and_a_restart_keeps_the_data_and_the_key(installation, source):
    server = installation.serve(source.path, "--name", NAME)
    server.wait_for("up to date")
    browser = http()
    browser.get(installation.output("login-link", "lead", "--admin"))
    workers = server.descendants()

    assert server.stop(signal.SIGINT) == 0

    assert len(workers) >= 4
    assert not still_running(workers)
    assert "Traceback" not in server.log
    assert server.log.index("Stopping…") < server.log.index("Stopped.")
    assert "Rename spin" in browser.get(installation.serve().url).text


def test_a_server_has_its_data_folder_to_itself_and_no_worker_outlives_it(installation, source):
    server = installation.serve(source.path)
    assert server.url in installation.refusal("serve", "--port", "0", "--no-browser")
    server.wait_for("up to date")
    workers = server.descendants()

    server.stop(signal.SIGKILL)

    assert workers
    wait_until(lambda: not still_running(workers), "the workers to exit")


def test_several_processes_share_the_pages_and_the_loss_of_some_is_borne(installation):
    server = installation.serve()
    admin, forks = installation.browser_of_admin(), server.forks()
    assert len(forks) == 2

    with paused(server.process.pid):  # So that a fork must answer.
        os.waitpid(server.process.pid, os.WUNTRACED)  # Until then, it could still take the connection.
        assert http().get(f"{server.url}/healthz", timeout=60).ok
    admin.close()  # Its connection may lead to a fork.
    kill(*forks)

    server.wait_for("(?s)the others take its share.*the others take its share")
    assert 'request_seconds_count{status="2xx",view="health"} 1' in admin.get(f"{server.url}/metrics").text
    assert server.stop() == 0


def test_a_port_in_use_is_refused_before_anything_is_stored(installation, source):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = installation.refusal("serve", source.path, "--port", taken.getsockname()[1])

    assert "is in use" in message
    assert "--port" in message
    assert "no repository yet" in installation.refusal("sync")


def test_the_demo_keeps_away_from_real_data_and_credentials(installation, source):
    installation.output("add", source.path, "--name", NAME)
    installation.env |= {"DATABASE_URL": "postgres://127.0.0.1:9/x", "REDIS_URL": "redis://127.0.0.1:9"}
    port = free_port()

    server = installation.start("serve", "--demo", "--port", port, "--no-browser")
    server.wait_for("Building the sample")  # The browser's tests wait for the whole of it.

    def listing():
        page = http().get(f"http://127.0.0.1:{port}/-/repositories").text
        return "sample/lantern" in page and page

    assert NAME not in wait_until(listing, "the sample")
    assert server.stop() == 0
