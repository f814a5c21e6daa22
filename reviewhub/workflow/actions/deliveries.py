from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import hints, overlay, work
from reviewhub.pulls.models import Delivery, Event, PullRequest
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing, forbid
from reviewhub.workflow.staging import restage


@transaction.atomic
def retry(pull_id: int, *, actor: Person, delivery_id: int) -> None:
    pull = PullRequest.objects.locked(pull_id)
    delivery = pull.deliveries.filter(pk=delivery_id).first()
    if delivery is None:
        raise Missing(f"{pull} has no such write to GitHub.")
    if delivery.state == Delivery.State.SENDING and delivery.event.actor == actor:
        return
    forbid(Policy.of(actor, pull.repository).why_not_retry(delivery))
    delivery.state, delivery.reason = Delivery.State.SENDING, ""
    delivery.save(update_fields=["state", "reason"])
    _show(pull, delivery, as_done=True)
    work.request_delivery(pull)


@transaction.atomic
def give_up(delivery: Delivery, state: Delivery.State, reason: str) -> None:
    """A label may be ours alone, as when writing is off. A closing may not: its author would still wait."""
    pull = PullRequest.objects.locked(delivery.pull_id)
    waiting = pull.deliveries.filter(pk=delivery.pk, state=Delivery.State.SENDING)
    is_void = state == Delivery.State.REFUSED or delivery.event.kind in overlay.CLOSINGS
    if waiting.update(state=state, reason=reason) and is_void:
        _show(pull, delivery, as_done=False)
    if delivery.event.kind in (*overlay.SHOWN_AT_ONCE, Event.Kind.CI_REQUESTED):
        # What we show was wrong, and no pass may read it again soon.
        hints.refresh_pulls(pull.repository, [pull.number])


def _show(pull: PullRequest, delivery: Delivery, *, as_done: bool) -> None:
    if overlay.show(pull, delivery.event, as_done=as_done):
        restage(pull)
        if pull.is_open:
            work.request_routing(pull)
        if pull.is_open and not pull.is_analysed:
            work.request_analysis(pull)
