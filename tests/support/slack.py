"""Slack's incoming webhooks on loopback. It enforces the documented limits, and notes whom it would ping."""

import html
import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.utils import timezone

import reviewhub.pipeline.tasks  # noqa: F401
from reviewhub.jobs import runner
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls.models import SlackChannel, SlackMessage
from reviewhub.workflow.actions import slack_channels, triage
from reviewhub.workflow.slack.choice import ChannelChoice
from tests.support.stored import person

TOKEN = "0pen5esame"
SITE = "http://localhost:8000"
_CONTROL = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_BARE_MENTION = re.compile(r"@\w+")
_BARE_LINK = re.compile(r"https?://\S+")


@dataclass
class Posted:
    channel: str
    payload: dict

    @property
    def objects(self):
        """Every text object, with the fallback as the first."""
        blocks = self.payload.get("blocks", [])
        inner = [each for block in blocks for each in block.get("elements") or [block["text"]]]
        return [{"text": self.payload["text"], "verbatim": not self.payload.get("mrkdwn", True)}, *inner]

    @property
    def text(self):
        """The blocks, much as a reader sees them."""
        shown = "\n".join(_CONTROL.sub(r"\2", each["text"]) for each in self.objects[1:])
        return html.unescape(shown.replace("\N{WORD JOINER}", ""))

    @property
    def pings(self):
        bare = [word for each in self.objects for word in _BARE_MENTION.findall(each["text"])]
        return [*bare, *(target for target in self._targets if target.startswith(("!", "@", "#")))]

    @property
    def links(self):
        parsed = [
            each for each in self.objects if not each.get("verbatim") and each.get("type") != "plain_text"
        ]
        bare = [link for each in parsed for link in _BARE_LINK.findall(_CONTROL.sub("", each["text"]))]
        return [*bare, *map(html.unescape, self._targets)]

    @property
    def _targets(self):
        return [target for each in self.objects for target, _ in _CONTROL.findall(each["text"])]


class SlackServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.posted, self.requests, self.breaches = [], [], []
        self.stopping, self._faults, self._last = threading.Event(), [], {}
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def __exit__(self, *exception):
        self.stopping.set()
        self.shutdown()
        self.server_close()
        assert not self.breaches

    def url(self, channel="reviews"):
        return f"http://127.0.0.1:{self.server_port}/services/T1/{channel}/{TOKEN}"

    def texts(self, channel="reviews"):
        return [each.text for each in self.posted if each.channel == channel]

    def answer(self, status, body, headers=None, times=1):
        """In place of taking the next requests."""
        self._faults += [lambda handler, posted: handler.send(status, body, headers)] * times

    def take_without_answering(self, *, hangs=False):
        def take(handler, posted):
            self.posted.append(posted)
            self.stopping.wait(None if hangs else 0)

        self._faults.append(take)

    def receive(self, handler, posted):
        now, last = timezone.now(), self._last.get(posted.channel)
        self._last[posted.channel] = now
        self.requests.append(now)
        if last and now - last < timedelta(seconds=1):
            self.breaches.append("rate_limited")
            handler.send(429, "rate_limited", {"Retry-After": "1"})
        elif breach := breach_in(posted.payload):
            self.breaches.append(breach)
            handler.send(400, breach)
        elif self._faults:
            self._faults.pop(0)(handler, posted)
        else:
            self.posted.append(posted)
            handler.send(200, "ok")


def breach_in(payload):
    if not 0 < len(payload.get("text", "")) <= 4_000:
        return "msg_too_long" if payload.get("text") else "no_text"
    blocks, total = payload.get("blocks", []), 0
    for block in blocks:
        objects = block.get("elements") or [block["text"]]
        is_header = block["type"] == "header"
        sizes = [len(each["text"].encode("utf-16-le")) // 2 for each in objects]
        total += sum(sizes)
        if len(objects) > 10 or not all(0 < size <= (150 if is_header else 3_000) for size in sizes):
            return "invalid_blocks"
        if is_header and objects[0]["type"] != "plain_text":
            return "invalid_blocks"
    return "invalid_blocks" if len(blocks) > 50 else "msg_blocks_too_long" if total > 13_000 else None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with suppress(ConnectionError):
            self.server.receive(self, Posted(self.path.split("/")[3], payload))

    def send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body.encode()), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


class Clock:
    """Django's time, which a test can move on without waiting."""

    def __init__(self, monkeypatch):
        self._ahead = timedelta()
        # Not `timezone.now` itself, which fields hold on to as their default.
        shifted = type("Shifted", (datetime,), {"now": lambda tz: datetime.now(tz) + self._ahead})
        monkeypatch.setattr(timezone, "datetime", shifted)

    def wait(self, **duration):
        self._ahead += timedelta(**duration)

    def go_to(self, moment):
        self._ahead += moment - timezone.now()

    def send_all(self):
        """Runs Slack's jobs, each at the first moment that it asks for."""
        for _ in range(200):
            if not (job := Job.objects.unfinished().filter(lane=Lane.SLACK).order_by("run_after").first()):
                return
            self.go_to(max(job.run_after, timezone.now()))
            runner.run_next(Lane.SLACK, "tests")
        raise AssertionError("The jobs never end.")


def an_admin():
    admin = person("admin")
    admin.is_admin = True
    admin.save()
    return admin


def add_channel(repository, url, *feeds, name="#reviews", **choice):
    """With every feed, unless some are named or it is a SIG's."""
    feeds = feeds or ([] if "sigs" in choice else SlackChannel.Feed.values)
    wanted = ChannelChoice(name=name, feeds=feeds, **choice)
    return slack_channels.add(repository, actor=an_admin(), wanted=wanted, url=url)


def expedite(pull, reason="The release waits."):
    triage.expedite(
        pull.pk, actor=person("reviewer"), reason=reason, until=timezone.now() + timedelta(days=3)
    )
    return pull


def states():
    return list(SlackMessage.objects.values_list("state", flat=True))
