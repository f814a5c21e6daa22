"""A scripted OpenAI-compatible server on loopback. It reads prompts as a model would, from their text."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reviewhub.clients.model import Endpoint

TOKENS = 120  # What every reply says that it used.
_ROW = re.compile(r"^(\d+) ([+ ])\|(.*)", re.MULTILINE)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def kind(self):
        """`proposals` for a first pass, `verdict` for a second, or `check`."""
        return self.body["response_format"]["json_schema"]["name"]

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][1]["content"]

    @property
    def text(self):
        return f"{self.system}\n{self.user}"

    @property
    def rows(self):
        """The head's lines that it shows, by number."""
        return {int(number): code for number, _, code in _ROW.findall(self.user)}

    @property
    def added(self):
        return {int(number): code for number, kind, code in _ROW.findall(self.user) if kind == "+"}


def proposal(line, quote, **fields):
    return {
        "line": line,
        "quote": quote,
        "what": "The last block is never freed.",
        "why": "The cache fills up.",
        "how": "Free every block.",
        "title": "A block leaks",
        "aspect": "invariants",
        "severity": "P1",
        **fields,
    }


def completion(content, finish_reason="stop", **fields):
    return {
        "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": TOKENS - 20, "completion_tokens": 20},
        **fields,
    }


class ModelServer(ThreadingHTTPServer):
    """Finds nothing and upholds everything until told otherwise. `only` limits a fault to one `kind`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.propose = self._propose_as_told  # A function from a request to a list of proposals.
        self.stopping = threading.Event()
        self._findings, self._refuted, self._faults, self._crashes = [], [], {}, []
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def endpoint(self, **options):
        return Endpoint(**{"url": self.url, "model": "scripted", **options})

    def sent(self, kind):
        return [request for request in self.requests if request.kind == kind]

    def find(self, code, **fields):
        """Proposes a finding wherever a line holds `code`. `fields` may make its `line` or `quote` wrong."""
        self._findings.append((code, fields))

    def refute(self, title=""):
        """Refutes the claims with this title, or all."""
        self._refuted.append(title)

    def respond(self, status, body, headers=None, only=None):
        self._faults[only] = lambda handler: handler.send(status, body, headers)

    def fail(self, status=500, message="Something broke", only=None):
        self.respond(status, {"error": {"message": message}}, only=only)

    def babble(self, text="Certainly! This code looks great.", only=None):
        self.respond(200, completion(text), only=only)

    def cut_off(self, only=None):
        self.respond(200, completion('{"findings": [{"li', "length"), only=only)

    def stall(self, only=None):
        self._faults[only] = lambda handler: self.stopping.wait()

    def drip(self, only=None, opening=b"HTTP/1.0 200 OK\r\n\r\n"):
        """After `opening`, a space now and then for ever."""
        self._faults[only] = lambda handler: handler.drip(opening)

    def recover(self):
        self._faults.clear()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()
        if self._crashes:
            raise self._crashes.pop()

    def answer(self, request, handler):
        self.requests.append(request)
        try:
            if fault := self._faults.get(request.kind) or self._faults.get(None):
                fault(handler)
            else:
                handler.send(200, completion(json.dumps(self._content(request))))
        except Exception as crash:
            # The product would take it for a network fault, and the test might pass.
            self._crashes.append(crash)

    def _content(self, request):
        if request.kind == "check":
            return {"state": "ready"}
        if request.kind == "proposals":
            return {"findings": self.propose(request)}
        claim = request.user.rpartition("The claim")[2]
        is_refuted = any(title in claim for title in self._refuted)
        return {"reasoning": "I read the code.", "verdict": "refuted" if is_refuted else "upheld"}

    def _propose_as_told(self, request):
        return [
            proposal(**{"line": number, "quote": row.strip(), **fields})
            for code, fields in self._findings
            for number, row in request.rows.items()
            if code in row
        ]


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.answer(Request(self.path, dict(self.headers), body), self)

    def send(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(content)

    def drip(self, opening):
        with suppress(ConnectionError):
            self.wfile.write(opening)
            while not self.server.stopping.wait(0.02):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model_server():
    server = ModelServer()
    yield server
    server.stop()
