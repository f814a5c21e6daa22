"""Throwaway PostgreSQL and Redis. `python -m tests.support.servers COMMAND` runs a command with both."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=180):
    """The first true result. The limit only keeps a broken run from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.25)
    return result


def postgres_programs():
    candidates = [
        shutil.which("initdb"),
        *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True),
    ]
    return next((Path(path).resolve().parent for path in candidates if path), None)


@dataclass
class Server:
    url: str
    start: Callable
    kill: Callable


@contextmanager
def postgres():
    programs, port = postgres_programs(), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, check=True):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=check, stdout=subprocess.DEVNULL)

        run("initdb", "--username=reviewhub", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        server = Server(
            f"postgres://reviewhub@127.0.0.1:{port}/postgres",
            start=partial(run, "pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options),
            kill=partial(run, "pg_ctl", "stop", "--mode=immediate", check=False),
        )
        server.start()
        try:
            yield server
        finally:
            server.kill()


@contextmanager
def redis(certificate=None):
    """With a file that holds a certificate and its key, it speaks only TLS."""
    port, processes = free_port(), []
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--appendonly", "no"]
    if certificate:
        command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", certificate, "--tls-key-file", certificate]

    def start():
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        wait_until(lambda: _is_listening(port), "Redis")

    def kill():
        processes[-1].kill()
        processes[-1].wait()

    try:
        start()
        yield Server(f"{'rediss' if certificate else 'redis'}://127.0.0.1:{port}/0", start, kill)
    finally:
        kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls, check=False).returncode)
