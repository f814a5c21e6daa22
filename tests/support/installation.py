"""The `reviewhub` command as real processes, with a data folder of their own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.support.servers import wait_until

COMMAND = str(Path(sys.executable).with_name("reviewhub"))
_OURS = ("REVIEWHUB_", "DATABASE_URL", "REDIS_URL", "GITHUB_TOKEN", "DJANGO_SETTINGS_MODULE")


class Installation:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
        self.env |= {"REVIEWHUB_DATA_DIR": str(folder / "data"), "REVIEWHUB_GITHUB_URL": "http://127.0.0.1:9"}
        self.env["REVIEWHUB_ANALYSES_YIELD"] = "false"  # Or else other tests would starve them.
        self.before_start = None  # Called in each new process.
        self._started = []

    def run(self, *arguments, **variables):
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.env | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
            preexec_fn=self.before_start,
        )

    def output(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def refusal(self, *arguments, **variables):
        """The message of a command that must refuse: status 2, and one line."""
        result = self.run(*arguments, **variables)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result
        return result.stderr

    def start(self, *arguments):
        running = Running(
            [COMMAND, *map(str, arguments)],
            self.env,
            self.folder / f"{len(self._started)}.log",
            self.before_start,
        )
        self._started.append(running)
        return running

    def serve(self, *arguments):
        server = self.start("serve", *arguments, "--port", "0", "--no-browser")
        server.link = server.wait_for(r"one-use link: (\S+)")
        server.url = server.link.partition("/-/")[0]
        return server

    def api(self, url, full_name, handle):
        token = self.output("token", "create", handle)
        return RemoteApi(f"{url}/api/v1/repos/{full_name}", token)

    def browser_of_admin(self):
        browser = Browser()
        browser.get(self.output("login-link", "lead", "--admin"))
        return browser

    def close(self):
        for running in self._started:
            running.stop()


class Running:
    def __init__(self, command, env, log, before_start=None):
        self._log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(
                command,
                env=env,
                cwd=log.parent,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                preexec_fn=before_start,
            )

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, pattern):
        def printed():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        match = wait_until(printed, lambda: f"{pattern!r} in:\n{self.log}")
        return match[match.lastindex or 0]

    def descendants(self):
        rows = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True).stdout
        parents = dict(map(int, row.split()) for row in rows.splitlines())
        family = {self.process.pid}
        while children := {pid for pid, parent in parents.items() if parent in family} - family:
            family |= children
        return family - {self.process.pid}

    def workers(self, lane):
        """The ids of its Celery worker for a lane, and of the processes that run the jobs."""
        parents = self._parents_of_those_with(f"--queues={lane}")
        (main,) = (pid for pid, parent in parents.items() if parent == self.process.pid)
        return main, parents.keys() - {main}

    def forks(self):
        """The ids of the web processes that it forked."""
        return set(self._parents_of_those_with(COMMAND))

    def _parents_of_those_with(self, argument):
        command = ["ps", "-ww", "-o", "pid=,ppid=,args=", "-p", ",".join(map(str, self.descendants()))]
        rows = map(str.split, subprocess.run(command, capture_output=True, text=True).stdout.splitlines())
        return {int(pid): int(parent) for pid, parent, *words in rows if argument in words}

    def kill_everything(self):
        kill(self.process.pid, *self.descendants())
        self.process.wait()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)


def kill(*pids, how=signal.SIGKILL):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, how)


@contextmanager
def paused(*pids):
    kill(*pids, how=signal.SIGSTOP)
    try:
        yield
    finally:
        kill(*pids, how=signal.SIGCONT)


def still_running(pids):
    command = ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))]
    return [
        state
        for state in subprocess.run(command, capture_output=True, text=True).stdout.split()
        if state[0] != "Z"
    ]


class Browser(requests.Session):
    def __init__(self):
        super().__init__()
        self.trust_env = False

    def submit(self, address, **fields):
        return self.post(address, {"csrfmiddlewaretoken": self.cookies["reviewhub_csrf"], **fields})


def http():
    return Browser()


class RemoteApi:
    def __init__(self, base, token):
        self.base, self.session = base, http()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, path):
        return self.session.get(self.base + path, timeout=30).json()

    def post(self, path, **body):
        reply = self.session.post(self.base + path, json=body, timeout=30)
        assert reply.ok, reply.text
        return reply.json()

    def settled(self, number, head=None):
        """The pull request, once it is analysed and routed."""

        def ready():
            pull = self.get(f"/pulls/{number}")
            is_current = head in (None, pull.get("head"))
            return pull if is_current and pull.get("analysis") == "done" and pull["suggestions"] else None

        return wait_until(ready, lambda: self.get(f"/pulls/{number}"))
