"""Stores the runs of checks, on pull requests and on the default branch."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.utils import timezone

from reviewhub.clients.github.values import RemoteChecks, RemoteRun
from reviewhub.pulls import work
from reviewhub.pulls.models import CheckRun, HeadChecks, PullRequest, Repository, RunState
from reviewhub.workflow.staging import restage

_VERDICTS = (RunState.PASSED, RunState.FAILED)


def save(repository: Repository, number: int, remote: RemoteChecks) -> None:
    """Takes the pull request's lock only if there is news."""
    row = HeadChecks.objects.filter(
        pull__repository=repository, pull__number=number, head=remote.head
    ).first()
    runs = _merged(row.runs if row else [], remote.runs)
    if row and (row.summary, row.runs) == (remote.summary, runs):
        return
    with transaction.atomic():
        pull = PullRequest.objects.locked(repository.pulls.values_list("pk", flat=True).get(number=number))
        if pull.head == remote.head:
            facts = {"summary": remote.summary, "runs": runs}
            HeadChecks.objects.update_or_create(pull=pull, head=remote.head, defaults=facts)
            restage(pull)


def thin_out_old_heads(pull: PullRequest) -> None:
    """Of an old head, the clocks need only its failures, and the runs that ended them."""
    for row in pull.checks.exclude(head=pull.head):
        runs = row.runs
        failed = {run.name for run in runs if run.state == RunState.FAILED}
        kept = [run for run in runs if run.name in failed]
        if not kept:
            row.delete()
            continue
        if not any(run.is_required for run in kept):
            # Where none is required, all are. So one stays, to show that these were optional.
            kept += [run for run in runs if run.is_required][:1]
        row.runs, row.summary = kept, ""
        row.save()


@transaction.atomic
def save_default_branch(repository: Repository, remote: RemoteChecks) -> None:
    """A check keeps its last verdict until the new tip has one, or each merge would clear a red branch."""
    rows = Repository.objects.filter(pk=repository.pk)
    before = rows.select_for_update(no_key=True).get().default_branch_checks
    latest = {run.name: run.state for run in sorted(_merged([], remote.runs), key=lambda run: run.recency)}
    is_over = bool(latest) and RunState.RUNNING not in latest.values()
    states = ({} if is_over else before) | {
        name: state if state in _VERDICTS else before.get(name, state) for name, state in latest.items()
    }
    if states != before:
        rows.update(default_branch_checks=states)
    if (_failing(states), bool(states)) != (_failing(before), bool(before)):  # all that a stage depends on
        work.request_restaging(repository)


def _failing(states: dict[str, str]) -> set[str]:
    return {name for name, state in states.items() if state == RunState.FAILED}


def _merged(stored: Sequence[CheckRun], remote: Sequence[RemoteRun]) -> list[CheckRun]:
    """GitHub drops a failure when its check runs again. The clocks still need it."""
    fresh = list(_dated(stored, remote))
    starts = {(run.name, run.started_at) for run in fresh}
    latest = dict(sorted(starts))
    replaced = [
        run
        for run in stored
        if run.state == RunState.FAILED
        and (run.name, run.started_at) not in starts
        and run.started_at < latest.get(run.name, run.started_at)
    ]
    return replaced + fresh


def _dated(stored: Sequence[CheckRun], remote: Sequence[RemoteRun]) -> Iterator[CheckRun]:
    """A run that is queued has no start, so it dates from when we first saw it."""
    seen_at = {run.name: run.started_at for run in stored if run.state == RunState.RUNNING}
    for run in remote:
        started_at = run.started_at or seen_at.get(run.name) or timezone.now()
        yield CheckRun(run.name, RunState(run.state), started_at, run.ended_at, run.is_required, run.url)
