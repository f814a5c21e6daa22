"""Turns GraphQL's check runs, commit statuses and check suites into one kind of value."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime

from reviewhub.clients.github.nodes import items
from reviewhub.clients.github.transport import Json
from reviewhub.clients.github.values import OWN_CHECK, RemoteRun

# Any other conclusion, such as CANCELLED or STALE, says nothing about the code.
_CONCLUSIONS = {
    **dict.fromkeys(["SUCCESS", "NEUTRAL", "SKIPPED"], "passed"),
    **dict.fromkeys(["FAILURE", "TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED"], "failed"),
}
_STATUSES = {"SUCCESS": "passed", "FAILURE": "failed", "ERROR": "failed"}


def summary(commit: Json, base_branch: str = "") -> str:
    """Changes when the runs do. The base branch decides which of them are required."""
    counts = commit["counts"] or {}
    tallies = {
        name: sorted(map(json.dumps, value)) if isinstance(value, list) else value
        for name, value in counts.get("contexts", {}).items()
    }
    facts = [commit["oid"], base_branch, commit["suiteCount"], counts.get("state"), tallies]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def runs(contexts: list[Json], commit: Json) -> list[RemoteRun]:
    readers = {"CheckRun": _check_run, "StatusContext": _status}
    found = [readers[each["__typename"]](each) for each in contexts if each["__typename"] in readers]
    return [run for run in (*found, *_awaiting_approval(commit)) if run.name != OWN_CHECK]


def _check_run(node: Json) -> RemoteRun:
    is_over = node["status"] == "COMPLETED"
    return RemoteRun(
        name=node["name"],
        state=_CONCLUSIONS.get(node["conclusion"], "cancelled") if is_over else "running",
        started_at=_time(node["startedAt"] or node["completedAt"]),
        ended_at=_time(node["completedAt"]) if is_over else None,
        is_required=bool(node.get("isRequired")),
        url=_link(node["detailsUrl"]),
    )


def _status(node: Json) -> RemoteRun:
    state, at = _STATUSES.get(node["state"], "running"), _time(node["createdAt"])
    return RemoteRun(
        name=node["context"],
        state=state,
        started_at=at,
        ended_at=None if state == "running" else at,
        is_required=bool(node.get("isRequired")),
        url=_link(node["targetUrl"]),
    )


def _awaiting_approval(commit: Json) -> Iterator[RemoteRun]:
    """A fork's workflow has no runs until a maintainer allows it, so the rollup leaves it out."""
    suites = sorted(items(commit, "checkSuites"), key=lambda suite: suite["createdAt"])
    for name, suite in {_workflow_of(suite): suite for suite in suites if _tells(suite)}.items():
        if _is_waiting(suite):
            yield RemoteRun(name, "needs_approval", _time(suite["createdAt"]), url=_link(suite["url"]))


def _tells(suite: Json) -> bool:
    """A later suite replaces an earlier one only if both are known to be of one workflow."""
    return bool(suite["workflowRun"]) or _is_waiting(suite)


def _is_waiting(suite: Json) -> bool:
    return suite["conclusion"] == "ACTION_REQUIRED" and not (suite["checkRuns"] or {}).get("totalCount")


def _workflow_of(suite: Json) -> str:
    return str(suite["workflowRun"]["workflow"]["name"]) if suite["workflowRun"] else "Workflows"


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _link(url: str | None) -> str:
    """Whoever reports a check chooses its address."""
    return url if url and url.startswith(("https://", "http://")) else ""
