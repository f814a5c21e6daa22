"""Workflow runs that a write can start, and the check runs that an App makes."""

from dataclasses import dataclass, field
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from tests.support.github.messages import Response
from tests.support.github.routes import not_found, repository_route
from tests.support.github.writes import invalid, write_route


@dataclass
class Run:
    id: int
    workflow: str
    head: str
    conclusion: str | None  # None until it has finished.
    event: str = "pull_request"
    actor: str = "author"
    inputs: dict = field(default_factory=dict)
    attempt: int = 1


class Automation:
    def __init__(self, site):
        self._site = site
        self.workflows = {"ci.yml": {"number"}, "docs.yml": set()}  # The inputs that each declares.
        self.runs, self.checks = [], []

    def run(self, workflow, head, conclusion, **details):
        self.runs.append(Run(self._site.next_id(), workflow, head, conclusion, **details))
        return self.runs[-1]

    def find(self, run_id):
        return next((run for run in self.runs if run.id == int(run_id)), None)

    def listed(self, runs):
        shown = [
            {
                "id": run.id,
                "workflow_id": list(self.workflows).index(run.workflow) + 1,
                "run_attempt": run.attempt,
                "status": "completed" if run.conclusion else "queued",
                "conclusion": run.conclusion,
            }
            for run in reversed(runs)
        ]
        return Response.json({"total_count": len(shown), "workflow_runs": shown})


_AUTOMATION = WeakKeyDictionary()


def automation_of(repository):
    return _AUTOMATION.setdefault(repository, Automation(repository.site))


@repository_route("GET", "/actions/runs", "runs")
def list_runs(repository, request):
    automation = automation_of(repository)
    return automation.listed([run for run in automation.runs if run.head == request.query["head_sha"]])


@repository_route("GET", "/actions/workflows/(?P<workflow>[^/]+)/runs", "workflow_runs")
def list_runs_of_workflow(repository, request, workflow):
    automation, wanted = (
        automation_of(repository),
        (unquote(workflow), *map(request.query.get, ("event", "actor"))),
    )
    if wanted[0] not in automation.workflows:
        return not_found()
    return automation.listed(
        [run for run in automation.runs if (run.workflow, run.event, run.actor) == wanted]
    )


@write_route("POST", "/actions/workflows/(?P<workflow>[^/]+)/dispatches", "dispatch")
def dispatch(repository, by, sent, workflow):
    automation, inputs = automation_of(repository), sent.get("inputs", {})
    if (declared := automation.workflows.get(unquote(workflow))) is None:
        return not_found()
    if sent["ref"] not in repository.branches:
        return Response.refusal(422, f"No ref found for: {sent['ref']}")
    if unexpected := sorted(set(inputs) - declared):
        return Response.refusal(422, f"Unexpected inputs provided: {unexpected}")
    details = {"event": "workflow_dispatch", "actor": by.full_login, "inputs": inputs}
    automation.run(unquote(workflow), repository.branches[sent["ref"]], None, **details)
    return Response(204, b"")


@write_route("POST", r"/actions/runs/(?P<run_id>\d+)/rerun", "rerun")
def rerun(repository, by, sent, run_id):
    if not (run := automation_of(repository).find(run_id)):
        return not_found()
    if not run.conclusion:
        return Response.refusal(403, "This workflow is already running")
    run.attempt, run.conclusion = run.attempt + 1, None
    return Response.json({}, 201)


@write_route("POST", r"/actions/runs/(?P<run_id>\d+)/approve", "approve_run")
def approve_run(repository, by, sent, run_id):
    if not (run := automation_of(repository).find(run_id)):
        return not_found()
    if run.conclusion != "action_required":
        return Response.refusal(403, "This run is not waiting for approval")
    run.conclusion = None
    return Response.json({}, 201)


@write_route("POST", "/check-runs", "create_check")
def create_check(repository, by, sent):
    if by.kind != "Bot":
        return Response.refusal(403, "You must authenticate via a GitHub App.")
    if not repository.storage.has(sent["head_sha"]):
        return invalid(message=f"No commit found for SHA: {sent['head_sha']}")
    number = repository.site.next_id()
    check = {"id": number, "node_id": f"CR_{number}", "external_id": "", **sent}
    automation_of(repository).checks.append(check)
    return Response.json(check, 201)


@write_route("PATCH", r"/check-runs/(?P<check_id>\d+)", "edit_check")
def edit_check(repository, by, sent, check_id):
    for check in (each for each in automation_of(repository).checks if each["id"] == int(check_id)):
        check.update(sent)
        return Response.json(check)
    return not_found()


@repository_route("GET", r"/commits/(?P<head>\w+)/check-runs", "check_runs")
def list_checks(repository, request, head):
    wanted = head, request.query.get("check_name")
    checks = [each for each in automation_of(repository).checks if (each["head_sha"], each["name"]) == wanted]
    return Response.json({"total_count": len(checks), "check_runs": checks})
