"""Keeps the ready label and the status report in step. Each is compared with what was last settled."""

from collections.abc import Callable
from functools import partial

from django.db.models import Q

from reviewhub.analysis.fingerprints import digest
from reviewhub.clients.github.errors import Rejected
from reviewhub.jobs.pacing import with_gaps
from reviewhub.pipeline.deliver import attempts, ci, pace
from reviewhub.pipeline.deliver.reports import report_for
from reviewhub.pipeline.deliver.steps import Line, NotToBeSent, reason_for
from reviewhub.pulls import overlay, work
from reviewhub.pulls.models import Delivery, Event, PullRequest, Repository, Stage, Upkeep
from reviewhub.workflow.gathering import conventions_of


@work.START_UPKEEP.handles
def start_upkeep(repository_id: int) -> None:
    """After a change of settings, which is also the time to try again what was refused."""
    if (repository := Repository.objects.filter(pk=repository_id).first()) is None:
        return  # It has no scope, so it outlives a removal.
    records = Upkeep.objects.filter(pull__repository=repository)
    records.exclude(label_problem="").update(label_digest="", label_problem="")
    records.exclude(report_problem="").update(report_digest="", report_problem="")
    labelled = repository.pulls.filter(pk__in=records.exclude(label="").values("pk"))
    due = repository.pulls.open()
    if not repository.status_report:
        due = due.filter(stage=Stage.READY_FOR_COMMITTER) if repository.ready_label else due.none()
    if repository.writes:
        for pull_id in with_gaps((due | labelled).order_by("-updated_at").values_list("pk", flat=True)):
            # Behind those that change from now on.
            work.KEEP_IN_STEP.enqueue(pull_id, group=work.UPKEEP_GROUP, order=1)


@work.KEEP_IN_STEP.handles
def keep_in_step(pull_id: int) -> None:
    pull = PullRequest.objects.select_related("repository").get(pk=pull_id)
    if not (pull.repository.writes and pull.repository.is_on_github):
        return
    upkeep, line = Upkeep.objects.filter(pull=pull).first() or Upkeep(pull=pull), Line(pull)
    wanted = pull.repository.ready_label if pull.stage == Stage.READY_FOR_COMMITTER else ""
    if wanted or upkeep.label or upkeep.label_digest:
        _settle(upkeep, "label", digest(wanted), partial(_keep_label, line, upkeep, wanted))
    if report := report_for(line, upkeep):
        _settle(upkeep, "report", report.digest, report.publish)


def _settle(upkeep: Upkeep, part: str, goal: str, reach: Callable[[], None]) -> None:
    """A refusal settles it too, until the goal changes. Or else it would be sent again and again."""
    if getattr(upkeep, f"{part}_digest") == goal:
        return
    attempts.let_settle(upkeep.pull.writes.filter(delivery=None, is_made=False))
    setattr(upkeep, f"{part}_digest", "")  # from here on, what GitHub shows is unknown
    upkeep.save()
    problem = ""
    try:
        with pace.patience():
            reach()
    except NotToBeSent:
        return
    except Rejected as refusal:
        problem = reason_for(refusal)
    setattr(upkeep, f"{part}_digest", goal)
    setattr(upkeep, f"{part}_problem", problem)
    upkeep.save()


def _keep_label(line: Line, upkeep: Upkeep, wanted: str) -> None:
    """Adding or removing a label twice does no harm, so neither needs reading back."""
    if upkeep.label and upkeep.label.lower() != wanted.lower():
        if not _is_someone_elses(line.pull, upkeep.label):
            attempts.make(line, line.remove_label(upkeep.label))
        upkeep.label = ""
        upkeep.save()
    if wanted and not _is_someone_elses(line.pull, wanted):
        _check_is_free(wanted, line.repository)
        pace.wait_for_turn(is_upkeep=True)
        upkeep.label = wanted  # before it is sent, as the reply may be lost
        upkeep.save()
        try:
            attempts.make(line, line.add_label(wanted))
        except Rejected:
            if not line.pull.writes.filter(delivery=None, step="label", is_made=False).exists():
                upkeep.label = ""
            raise


def _is_someone_elses(pull: PullRequest, name: str) -> bool:
    """Our own labelling leaves no event."""
    events = pull.events.filter(kind__in=overlay.LABELLINGS, subject__iexact=name)
    last = events.filter(Q(delivery=None) | Q(delivery__state=Delivery.State.SENT)).last()
    return last is not None and last.kind == Event.Kind.LABELED


def _check_is_free(name: str, repository: Repository) -> None:
    if name.lower() in ci.labels_of(repository):
        raise Rejected(f"The label {name} starts CI, which takes a person's click. Choose another.")
    if name.lower() in conventions_of(repository).stage_labels:
        raise Rejected(f"The label {name} changes the stage, so it cannot follow it. Choose another.")
