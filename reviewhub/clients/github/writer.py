"""Writes to a repository through the REST API, and the few reads that a write depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any
from urllib.parse import quote

from reviewhub.clients.github.errors import Garbled, NotFound, Rejected, parsing
from reviewhub.clients.github.issue_timeline import events_in
from reviewhub.clients.github.transport import Json, Reply, Transport
from reviewhub.clients.github.values import RemoteEvent

PAGE_SIZE = 100
_REVIEW_EVENTS = {"approve": "APPROVE", "request_changes": "REQUEST_CHANGES", "comment": "COMMENT"}


@dataclass(frozen=True)
class Receipt:
    at: datetime | None  # By GitHub's clock.
    id: int | None = None  # Of the comment, review or check run, as REST knows it.
    node_id: str = ""  # As GraphQL knows it.


@dataclass(frozen=True)
class LineComment:
    """On lines of the head, all in one hunk of the diff."""

    path: str
    first_line: int
    last_line: int
    body: str

    def as_json(self) -> Json:
        content = {"path": self.path, "line": self.last_line, "side": "RIGHT", "body": self.body}
        is_range = self.first_line < self.last_line  # GitHub refuses a range of one line.
        return content | ({"start_line": self.first_line, "start_side": "RIGHT"} if is_range else {})


@dataclass(frozen=True)
class WorkflowRun:
    id: int
    workflow_id: int
    attempt: int
    is_finished: bool
    needs_approval: bool


class Writer:
    """It goes by the repository's id: a name can be given up, and taken by another repository."""

    def __init__(self, transport: Transport, repository_id: int) -> None:
        self._transport = transport
        self._root = f"/repositories/{repository_id}"

    # Reviews

    def review(
        self, number: int, *, verdict: str, body: str, head: str, comments: Sequence[LineComment] = ()
    ) -> Receipt:
        said = {"body": body, "comments": [comment.as_json() for comment in comments]}
        content: Json = {"event": _REVIEW_EVENTS[verdict], "commit_id": head}
        content |= {name: value for name, value in said.items() if value}
        return _made(self._send("POST", f"pulls/{number}/reviews", content))

    def dismiss_review(self, number: int, review_id: int, message: str) -> Receipt:
        content = {"message": message, "event": "DISMISS"}
        return self._write("PUT", f"pulls/{number}/reviews/{review_id}/dismissals", content)

    @parsing()
    def standing_review(self, number: int, node_id: str) -> int | None:
        """Its id in REST, unless it has been dismissed."""
        for review in self._all(f"pulls/{number}/reviews"):
            if review["node_id"] == node_id and review["state"] != "DISMISSED":
                return int(review["id"])
        return None

    @parsing()
    def request_review(self, number: int, login: str) -> Receipt:
        reply = self._send("POST", f"pulls/{number}/requested_reviewers", {"reviewers": [login]})
        _check_added(login, reply.body["requested_reviewers"], "as a reviewer")
        return Receipt(reply.served_at)

    def withdraw_request(self, number: int, login: str) -> Receipt:
        return self._write("DELETE", f"pulls/{number}/requested_reviewers", {"reviewers": [login]})

    def remove_assignee(self, number: int, login: str) -> Receipt:
        return self._write("DELETE", f"issues/{number}/assignees", {"assignees": [login]})

    # Comments, labels and state

    def comment(self, number: int, body: str) -> Receipt:
        return _made(self._send("POST", f"issues/{number}/comments", {"body": body}))

    def edit_comment(self, comment_id: int, body: str) -> Receipt:
        return _made(self._send("PATCH", f"issues/comments/{comment_id}", {"body": body}))

    @parsing()
    def find_comment(self, number: int, *, author_id: int, beginning: str) -> int | None:
        for comment in self._all(f"issues/{number}/comments"):
            if (comment["user"] or {}).get("id") == author_id and comment["body"].startswith(beginning):
                return int(comment["id"])
        return None

    def add_label(self, number: int, name: str) -> Receipt:
        return self._write("POST", f"issues/{number}/labels", {"labels": [name]})

    def remove_label(self, number: int, name: str) -> Receipt:
        try:
            return self._write("DELETE", f"issues/{number}/labels/{quote(name, safe='')}")
        except NotFound as error:
            if "label" not in error.said.lower():
                raise  # this is also how GitHub hides what a token may not touch
            return Receipt(None)

    def set_state(self, number: int, state: str) -> Receipt:
        return self._write("PATCH", f"pulls/{number}", {"state": state})

    # Issues

    @parsing()
    def add_assignee(self, number: int, login: str) -> Receipt:
        reply = self._send("POST", f"issues/{number}/assignees", {"assignees": [login]})
        _check_added(
            login, reply.body["assignees"], "as an assignee, who must be a collaborator or a commenter"
        )
        return Receipt(reply.served_at)

    def close_issue(self, number: int, original_id: int | None) -> Receipt:
        """As a duplicate of the issue with that id, which is not its number, or else as not planned."""
        as_duplicate = {"state_reason": "duplicate", "duplicate_issue_id": original_id}
        reason = as_duplicate if original_id else {"state_reason": "not_planned"}
        return self._write("PATCH", f"issues/{number}", {"state": "closed", **reason})

    def reopen_issue(self, number: int) -> Receipt:
        return self._write("PATCH", f"issues/{number}", {"state": "open"})

    @parsing()
    def issue_events(self, number: int) -> list[RemoteEvent]:
        return list(events_in(self._all(f"issues/{number}/timeline")))

    # Workflows

    def dispatch(self, workflow: str, *, branch: str, inputs: dict[str, str]) -> Receipt:
        path = f"actions/workflows/{quote(workflow, safe='')}/dispatches"
        return Receipt(self._send("POST", path, {"ref": branch, "inputs": inputs}).served_at)

    @parsing()
    def latest_dispatch(self, workflow: str, *, login: str) -> int:
        """The id of the newest run that this account dispatched, or 0."""
        path = f"{self._root}/actions/workflows/{quote(workflow, safe='')}/runs"
        runs = self._transport.get(path, event="workflow_dispatch", actor=login).body["workflow_runs"]
        return max((int(run["id"]) for run in runs), default=0)

    @parsing()
    def runs(self, head: str) -> list[WorkflowRun]:
        return [
            WorkflowRun(
                id=int(run["id"]),
                workflow_id=int(run["workflow_id"]),
                attempt=int(run.get("run_attempt") or 1),
                is_finished=run["status"] == "completed",
                needs_approval="action_required" in (run["status"], run["conclusion"]),
            )
            for run in self._all("actions/runs", "workflow_runs", head_sha=head)
        ]

    def rerun(self, run_id: int) -> Receipt:
        return Receipt(self._send("POST", f"actions/runs/{run_id}/rerun").served_at)

    def approve_run(self, run_id: int) -> Receipt:
        return Receipt(self._send("POST", f"actions/runs/{run_id}/approve").served_at)

    # Check runs

    def create_check(self, *, name: str, head: str, key: str, report: Json) -> Receipt:
        content = {"name": name, "head_sha": head, "external_id": key, **report}
        return _made(self._send("POST", "check-runs", content))

    def edit_check(self, check_id: int, report: Json) -> Receipt:
        return _made(self._send("PATCH", f"check-runs/{check_id}", report))

    @parsing()
    def find_check(self, *, name: str, head: str, key: str) -> int | None:
        checks = self._all(f"commits/{head}/check-runs", "check_runs", check_name=name, filter="all")
        return next((int(check["id"]) for check in checks if check["external_id"] == key), None)

    def _write(self, verb: str, path: str, content: Json | None = None) -> Receipt:
        reply = self._send(verb, path, content)
        if reply.body is None:
            raise Garbled
        return Receipt(reply.served_at)

    def _send(self, verb: str, path: str, content: Json | None = None) -> Reply:
        return self._transport.send(verb, f"{self._root}/{path}", content)

    def _all(self, path: str, key: str = "", **query: str) -> Iterator[Any]:
        for page in count(1):
            reply = self._transport.get(f"{self._root}/{path}", per_page=PAGE_SIZE, page=page, **query)
            yield from filter(None, reply.body[key] if key else reply.body)
            if 'rel="next"' not in reply.headers.get("link", ""):
                return


def _check_added(login: str, users: Sequence[Json | None], role: str) -> None:
    """GitHub answers with success where it has left someone out."""
    if login.lower() not in (user["login"].lower() for user in users if user):
        said = f"it took the request, but did not add {login} {role}"
        raise Rejected(f"GitHub refused: {said}.", said=said)


@parsing()
def _made(reply: Reply) -> Receipt:
    return Receipt(reply.served_at, int(reply.body["id"]), str(reply.body["node_id"]))
