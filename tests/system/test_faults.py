"""Real processes are killed at the worst moments. The end must be that of an undisturbed run."""

import os
import shutil
import threading

import pytest

from reviewhub.pulls.models import Origin
from reviewhub.workflow.actions import roster_imports
from tests.support.github import syncing
from tests.support.installation import kill
from tests.support.jobs import run_jobs
from tests.support.project import BROKEN_IMPORT, CLEAN, FILES, NAME, ROSTER, api_of
from tests.support.repos import damage
from tests.support.servers import wait_until

COMPARED = ("title", "head", "stage", "analysis", "findings", "report", "suggestions", "related")


def outcome(read, numbers):
    pulls = [read(f"/pulls/{number}") for number in numbers]
    return [{name: pull.get(name) for name in COMPARED} for pull in pulls]


def undisturbed(hosted):
    """The same repository, read in this process into a database of its own."""
    repository = syncing.add(hosted)
    roster_imports.import_page(
        repository, actor=Origin.COMMAND, page=roster_imports.read_page(ROSTER.encode(), None)
    )
    run_jobs()
    script = api_of("reviewer")
    return outcome(lambda path: script.get(path).json(), hosted.pulls)


class Trap:
    """Holds one request to GitHub, so that a test can strike while a worker waits for the answer."""

    def __init__(self, github, on, *, takes_effect=False):
        self._is_sprung, self._is_over, self._takes_effect = (
            threading.Event(),
            threading.Event(),
            takes_effect,
        )
        github.inject(self._hold, on=on, times=1)

    def __enter__(self):
        wait_until(self._is_sprung.is_set, "the request")

    def __exit__(self, *exception):
        self._is_over.set()

    def _hold(self, request, usual):
        if self._takes_effect:
            usual()
        self._is_sprung.set()
        self._is_over.wait()


@pytest.mark.django_db
def test_kills_in_mid_sync_and_mid_write_lose_nothing_and_post_nothing_twice(
    installation, github, roster_file
):
    hosted = github.create_repository(NAME, FILES)
    pulls = [hosted.open_pull(files) for files in (BROKEN_IMPORT, CLEAN)]
    expected = undisturbed(hosted)
    installation.env |= {"REVIEWHUB_GITHUB_URL": github.url, "GITHUB_TOKEN": github.token}

    mid_sync = Trap(github, "graphql")
    server = installation.serve(NAME, "--roster", roster_file)
    with mid_sync:
        mid_fetch = Trap(github, "git")
        kill(*server.workers("bulk")[1])
    with mid_fetch:
        server.kill_everything()
    server = installation.serve()
    api = installation.api(server.url, NAME, "reviewer")
    wait_until(lambda: outcome(api.get, hosted.pulls) == expected, lambda: outcome(api.get, hosted.pulls))

    assert installation.browser_of_admin().submit(f"{server.url}/{NAME}/settings", writes="on").ok
    mid_write = Trap(github, "comment", takes_effect=True)
    for number in hosted.pulls:
        api.post(f"/pulls/{number}/escalations", question=f"Why {number}?", committer="committer")
    with mid_write:
        mid_next_write = Trap(github, "comment", takes_effect=True)
        kill(server.workers("quick")[0])
    with mid_next_write:
        api.post("/pulls/1/reviewers", handle="second-reviewer")
        server.kill_everything()
    server = installation.serve()
    api.base = f"{server.url}/api/v1/repos/{NAME}"

    def fates():
        return [write["state"] for number in hosted.pulls for write in api.get(f"/pulls/{number}")["writes"]]

    wait_until(lambda: fates() == ["sent"] * 3, fates)
    assert [[f"Why {pull.number}?" in each.body for each in pull.comments] for pull in pulls] == [[True]] * 2
    assert [account.login for account in pulls[0].requests] == ["second-reviewer"]


def test_a_job_that_kills_its_worker_is_given_up_and_a_lost_mirror_is_made_again(
    installation, source, tmp_path
):
    fatal = source.push_pull(2, CLEAN, "Kills whoever reads it")
    (tmp_path / "poison").touch()
    (shim := tmp_path / "bin" / "git").parent.mkdir()
    shim.write_text(
        f'#!/bin/sh\ncase "$*" in *refs/kept/{fatal}*) [ ! -e {tmp_path}/poison ] || kill -9 $PPID;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    shim.chmod(0o755)
    installation.env |= {"PATH": f"{shim.parent}:{os.environ['PATH']}", "REVIEWHUB_SYNC_SECONDS": "3600"}
    server = installation.serve(source.path, "--name", NAME)
    api, admin = installation.api(server.url, NAME, "lead"), installation.browser_of_admin()

    wait_until(lambda: api.get("/pulls/2").get("analysis") == "failed", lambda: server.log)
    assert api.settled(1)["findings"]["P0"] == 1
    assert "The worker stopped while it was working on this." in admin.get(f"{server.url}/-/status").text

    (tmp_path / "poison").unlink()
    damage(mirror := installation.folder / "data" / "mirrors" / "1.git", "garbled objects")
    admin.submit(f"{server.url}/-/status/retry")
    assert api.settled(2)["report"]["files"] == [{"path": "widgets/core.py", "added": 1, "removed": 1}]

    shutil.rmtree(mirror)
    head = source.push_pull(1, CLEAN, "Keep the name", onto="refs/pull/1/head")
    admin.submit(f"{server.url}/{NAME}/sync")
    assert len(api.settled(1, head)["report"]["resolved"]) == 1
