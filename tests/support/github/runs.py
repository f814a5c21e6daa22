"""The checks on a commit, and what GraphQL gives of them."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from tests.support.github.messages import timestamp

_UNFINISHED = ("QUEUED", "IN_PROGRESS", "WAITING", "PENDING")


@dataclass
class Run:
    name: str
    state: str  # A check run's status or conclusion, or a commit status's state. Assign to it.
    at: datetime
    is_status: bool = False
    url: str = "https://ci.example/run"


@dataclass
class Checks:
    site: object
    runs: list[Run] = field(default_factory=list)
    suites: list[Run] = field(default_factory=list)

    def run(self, name, state="SUCCESS", **details):
        self.runs.append(Run(name, state, self.site.now(), **details))
        return self.runs[-1]

    def status(self, name, state="SUCCESS"):
        """As on GitHub, it replaces an earlier one of its name."""
        self.runs = [run for run in self.runs if not (run.is_status and run.name == name)]
        return self.run(name, state, is_status=True)

    def workflow(self, name, conclusion="ACTION_REQUIRED"):
        """By default a fork's, which has no runs until a maintainer approves it."""
        self.suites.append(Run(name, conclusion, self.site.now()))


def commit_fields(repository, commit, connection):
    checks = repository.checks_of(commit)
    states = {run.state for run in checks.runs}
    state = (
        "FAILURE" if states & {"FAILURE", "ERROR"} else "PENDING" if states & {*_UNFINISHED} else "SUCCESS"
    )

    def contexts(info, **arguments):
        page = connection(checks.runs, lambda run: _context(run, repository))(info, **arguments)
        return page | {
            "checkRunCountsByState": _counts(run for run in checks.runs if not run.is_status),
            "statusContextCountsByState": _counts(run for run in checks.runs if run.is_status),
        }

    return {
        "__typename": "Commit",
        "oid": commit,
        "statusCheckRollup": {"state": state, "contexts": contexts} if checks.runs else None,
        "checkSuites": {"totalCount": len(checks.suites), "nodes": list(map(_suite, checks.suites))},
    }


def _counts(runs):
    return [{"state": state, "count": count} for state, count in Counter(run.state for run in runs).items()]


def _context(run, repository):
    at, is_over = timestamp(run.at), run.state not in _UNFINISHED
    if run.is_status:
        fields = {"context": run.name, "state": run.state, "createdAt": at, "targetUrl": run.url}
    else:
        fields = {
            "name": run.name,
            "status": "COMPLETED" if is_over else run.state,
            "conclusion": run.state if is_over else None,
            "startedAt": None if run.state == "QUEUED" else at,
            "completedAt": at if is_over else None,
            "detailsUrl": run.url,
        }
    kind = "StatusContext" if run.is_status else "CheckRun"
    return {"__typename": kind, "isRequired": run.name in repository.required_checks, **fields}


def _suite(suite):
    return {
        "conclusion": suite.state,
        "createdAt": timestamp(suite.at),
        "url": suite.url,
        "checkRuns": {"totalCount": int(suite.state != "ACTION_REQUIRED")},
        "workflowRun": {"workflow": {"name": suite.name}},
    }
