"""Starts CI in the repository's own way. Runs leave no echo, so each plan looks for its own effect."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.db.models import Q
from django.utils import timezone

from reviewhub.clients.github.errors import Rejected
from reviewhub.clients.github.oauth import SignInAgain
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline.deliver.attempts import SETTLING
from reviewhub.pipeline.deliver.steps import Line, Step, Tried
from reviewhub.pulls.models import Delivery, Event, Repository, Write
from reviewhub.workflow.gathering import conventions_of

Trigger = Repository.CiTrigger


def steps_for(line: Line, event: Event, tried: Tried) -> list[Step]:
    if not line.repository.ci_trigger:
        raise Rejected("The settings no longer say how CI starts.")
    steps = _PLANS[Trigger(line.repository.ci_trigger)](line, event, tried)
    return [replace(step, starts_ci=True) for step in steps]


def labels_of(repository: Repository) -> set[str]:
    """Those that start CI, in lower case."""
    trigger = repository.ci_argument if repository.ci_trigger == Trigger.LABEL else ""
    return {trigger.lower(), conventions_of(repository).ci_label} - {""}


def check_head(line: Line, event: Event) -> None:
    """CI runs a stranger's code, and the click vouched for one revision of it."""
    if (head := line.remote.head) != event.head:
        raise Rejected(
            f"The head has moved from {event.head[:8]} to {head[:8]}, so CI was not started. "
            "Read the new commits, then ask again."
        )


def _by_label(line: Line, event: Event, tried: Tried) -> list[Step]:
    name = line.repository.ci_argument or conventions_of(line.repository).ci_label
    # Adding a label that is there starts nothing. But once we have tried, the one that is there is ours.
    is_in_the_way = "label" not in tried and name.lower() in map(str.lower, line.remote.labels)
    return [*([line.remove_label(name)] if is_in_the_way else []), line.add_label(name)]


def _by_comment(line: Line, event: Event, tried: Tried) -> list[Step]:
    try:
        return [line.comment(line.repository.ci_argument, speaker=event.actor)]  # bots ignore other bots
    except SignInAgain:
        return [line.comment(line.repository.ci_argument)]


def _by_dispatch(line: Line, event: Event, tried: Tried) -> list[Step]:
    repository, earlier = line.repository, tried.get("dispatch")
    if earlier is None:
        _wait_for_other_dispatches(repository)
    latest = line.writer.latest_dispatch(repository.ci_argument, login=line.account.login)
    if earlier and latest > earlier.baseline:
        return []
    inputs = {repository.ci_input: str(line.number)} if repository.ci_input else {}
    send = partial(
        line.writer.dispatch, repository.ci_argument, branch=repository.default_branch, inputs=inputs
    )
    return [Step("dispatch", send, baseline=latest)]


def _wait_for_other_dispatches(repository: Repository) -> None:
    """A run does not show its inputs. Only if they go one at a time can we tell whose it is."""
    now = timezone.now()
    unsettled = Q(is_made=False, delivery__state=Delivery.State.SENDING) | Q(tried_at__gt=now - SETTLING)
    if Write.objects.filter(unsettled, pull__repository=repository, step="dispatch").exists():
        raise RunAgain(now + SETTLING)


def _by_rerun(line: Line, event: Event, tried: Tried) -> list[Step]:
    runs = sorted(line.writer.runs(event.head), key=lambda run: run.id)
    steps = []
    for run in {run.workflow_id: run for run in runs}.values():
        name = f"rerun {run.id}"
        has_begun_again = name in tried and run.attempt > tried[name].baseline
        if run.is_finished and not run.needs_approval and not has_begun_again:
            steps.append(Step(name, partial(line.writer.rerun, run.id), baseline=run.attempt))
    if not (steps or tried):
        raise Rejected("GitHub has no finished workflow run of this head to run again.")
    return steps


def _by_approval(line: Line, event: Event, tried: Tried) -> list[Step]:
    waiting = [run for run in line.writer.runs(event.head) if run.needs_approval]
    if not (waiting or tried):
        raise Rejected("GitHub has no workflow run of this head that waits for approval.")
    return [Step(f"approve {run.id}", partial(line.writer.approve_run, run.id)) for run in waiting]


_PLANS: dict[Trigger, Callable[[Line, Event, Tried], list[Step]]] = {
    Trigger.LABEL: _by_label,
    Trigger.COMMENT: _by_comment,
    Trigger.DISPATCH: _by_dispatch,
    Trigger.RERUN: _by_rerun,
    Trigger.APPROVE_RUN: _by_approval,
}
