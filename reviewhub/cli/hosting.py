"""The parts of a long-running command."""

import errno
import gc
import signal
import socket
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from waitress.server import create_server

from reviewhub import environment, interpreter
from reviewhub.errors import BadInput

TICK_SECONDS = 0.25
LONGEST_WAIT_FOR_TURN = 0.5  # Seconds. One slow page must not hold up the rest.


def add_address_options(parser: ArgumentParser) -> None:
    host, port = environment.text("REVIEWHUB_HOST", "127.0.0.1"), environment.text("REVIEWHUB_PORT", "8000")
    parser.add_argument("--host", default=host, metavar="H", help="default: %(default)s")
    parser.add_argument("--port", default=port, type=_port, metavar="N", help="default: %(default)s")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65_535:
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def reachable(host: str) -> str:
    """An address at which this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def _application() -> WSGIApplication:
    django = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)  # Or else the first visitor would wait for it.
    turn = threading.Lock()

    @interpreter.with_room_for_calls
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Threads share one interpreter, so pages that take turns are all done sooner than side by side.
        has_turn = environ["REQUEST_METHOD"] == "GET" and turn.acquire(timeout=LONGEST_WAIT_FOR_TURN)
        try:
            return django(environ, start_response)
        finally:
            if has_turn:
                turn.release()

    return application


class Site:
    """Takes the port at once, so that a clash is reported before anything has been changed."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise BadInput(
                    f"Port {port} is in use. Stop what uses it, or choose another with --port."
                ) from error
            raise BadInput(
                f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port."
            ) from error
        name = f"[{reachable(host)}]" if ":" in host else reachable(host)
        self.url = f"http://{name}:{self._socket.getsockname()[1]}"
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name]

    def load(self) -> None:
        """Before `serving`, and before any fork, so that the processes share what is imported."""
        self._application = _application()
        gc.freeze()  # Or else each full collection would walk all that was imported, and stall a page.

    @contextmanager
    def serving(self) -> Iterator[None]:
        server = create_server(
            self._application,
            sockets=[self._socket],
            threads=8,
            ident="ReviewHub",
            max_request_body_size=2
            * max(
                settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
                settings.LIMITS.webhook_bytes,
                settings.LIMITS.sarif_bytes,
            ),
        )
        threading.Thread(target=server.run, daemon=True).start()
        try:
            yield
        finally:
            server.task_dispatcher.shutdown()  # lets requests that have begun finish


class Stop:
    """Turns Ctrl-C and SIGTERM into a request, so that a command ends between steps and never inside one."""

    def __init__(self) -> None:
        self.is_requested = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
                signal.signal(number, self._request)

    def ticks(self, seconds: float = TICK_SECONDS) -> Iterator[None]:
        while not self.is_requested:
            close_old_connections()
            yield
            time.sleep(seconds)

    def _request(self, *signal_details: object) -> None:
        self.is_requested = True
