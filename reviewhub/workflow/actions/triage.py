"""Starting CI, calling for early attention, closing duplicates, and reading the source again."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from reviewers.models import Person
from reviewhub.pulls import hints, overlay, work
from reviewhub.pulls.models import Delivery, Event, Expedite, Origin, PullRequest
from reviewhub.workflow.actions.steps import begin, check_end, is_repeat, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid
from reviewhub.workflow.slack import notices
from reviewhub.workflow.staging import restage

LONGEST_EXPEDITE = timedelta(days=30)
DOUBLE_CLICK = timedelta(seconds=30)


@transaction.atomic
def start_ci(pull_id: int, *, actor: Person, seen_head: str) -> None:
    """It runs a stranger's code, so it is always for the head that this person saw."""
    pull = begin(pull_id, actor, Policy.why_not_start_ci, seen_head)
    asked = pull.deliveries.filter(event__kind=Event.Kind.CI_REQUESTED, event__head=pull.head)
    just_sent = asked.filter(state=Delivery.State.SENT, event__at__gt=timezone.now() - DOUBLE_CLICK)
    if not (asked.filter(state=Delivery.State.SENDING) | just_sent).exists():
        record(pull, Event.Kind.CI_REQUESTED, actor)


@transaction.atomic
def expedite(
    pull_id: int, *, actor: Person, reason: str, until: datetime, seen_head: str | None = None
) -> None:
    pull = begin(pull_id, actor, Policy.why_not_expedite, seen_head)
    reason = written(pull, reason, if_empty="Say why it cannot wait.")
    check_end(until, LONGEST_EXPEDITE)
    said = {"subject": timezone.localdate(until).isoformat(), "text": reason}
    if not is_repeat(pull, Event.Kind.EXPEDITED, actor, **said):
        event = record(pull, Event.Kind.EXPEDITED, actor, **said)
        Expedite.objects.update_or_create(pull=pull, defaults={"event": event, "until": until})
        notices.of_expedite(event)
        _touch(pull)


@transaction.atomic
def stop_expediting(pull_id: int, *, actor: Person, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_expedite, seen_head)
    if Expedite.objects.in_force().filter(pull=pull).delete()[0]:
        record(pull, Event.Kind.UNEXPEDITED, actor)
        _touch(pull)


@transaction.atomic
def close_as_duplicate(
    pull_id: int, *, actor: Person, original: int, note: str = "", seen_head: str | None = None
) -> None:
    if is_repeat(
        PullRequest.objects.locked(pull_id), Event.Kind.CLOSED_AS_DUPLICATE, actor, subject=f"#{original}"
    ):
        return
    pull = begin(pull_id, actor, Policy.why_not_close, seen_head)
    kept = pull.repository.pulls.exclude(pk=pull.pk).filter(number=original).first()
    if kept is None:
        raise Invalid(f"{pull.repository} has no other pull request #{original}. Check the number.")
    if kept.state == PullRequest.State.CLOSED:
        raise Invalid(f"{kept} was closed without merging, so nothing would be left. Name another.")
    event = record(pull, Event.Kind.CLOSED_AS_DUPLICATE, actor, subject=str(kept), text=written(pull, note))
    _set_state(pull, PullRequest.State.CLOSED, event.at)


@transaction.atomic
def reopen(pull_id: int, *, actor: Person) -> None:
    """Undoes `close_as_duplicate`. Other closings are the source's to undo."""
    pull = begin(pull_id, actor, Policy.why_not_reopen, None)
    if pull.is_open:
        return
    if not can_be_reopened(pull):
        raise Invalid(f"{pull} was not closed here as a duplicate, so it cannot be reopened here.")
    record(pull, Event.Kind.REOPENED, actor)
    pull.assignments.filter(origin=Origin.HERE).delete()
    _set_state(pull, PullRequest.State.OPEN, None)
    work.request_analysis(pull)
    work.request_routing(pull)


@transaction.atomic
def refresh(pull_id: int, *, actor: Person) -> None:
    """Read it from its source now, as after a webhook."""
    hints.refresh_pull(begin(pull_id, actor, lambda policy, pull: policy.why_not_triage(), None))


def can_be_reopened(pull: PullRequest) -> bool:
    closing = overlay.last_closing_or_reopening(pull) if pull.state == PullRequest.State.CLOSED else None
    return closing is not None and closing.kind == Event.Kind.CLOSED_AS_DUPLICATE


def _set_state(pull: PullRequest, state: PullRequest.State, closed_at: datetime | None) -> None:
    pull.state, pull.closed_at = state, closed_at
    pull.save(update_fields=["state", "closed_at"])
    restage(pull)


def _touch(pull: PullRequest) -> None:
    pull.concluded_at = timezone.now()
    pull.save(update_fields=["concluded_at"])
