from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import hints, overlay, work
from reviewhub.pulls.models import Delivery, Event, PullRequest, Topic
from reviewhub.pulls.models.topics import lock
from reviewhub.workflow.actions.steps import follow_up
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing, forbid


@transaction.atomic
def retry(pull_id: int, *, actor: Person, delivery_id: int) -> None:
    send_again(PullRequest.objects.locked(pull_id), actor, delivery_id)


def send_again(topic: Topic, actor: Person, delivery_id: int) -> None:
    delivery = topic.deliveries.filter(pk=delivery_id).first()
    if delivery is None:
        raise Missing(f"{topic} has no such write to GitHub.")
    if delivery.state == Delivery.State.SENDING and delivery.event.actor == actor:
        return
    forbid(Policy.of(actor, topic.repository).why_not_retry(delivery))
    delivery.state, delivery.reason = Delivery.State.SENDING, ""
    delivery.save(update_fields=["state", "reason"])
    _show(topic, delivery, as_done=True)
    work.request_delivery(topic)


@transaction.atomic
def give_up(delivery: Delivery, state: Delivery.State, reason: str) -> None:
    """A label may be ours alone, as when writing is off. A closing may not: its author would still wait."""
    topic = lock(delivery.topic)
    waiting = topic.deliveries.filter(pk=delivery.pk, state=Delivery.State.SENDING)
    is_void = state == Delivery.State.REFUSED or delivery.event.kind in overlay.CLOSINGS
    if waiting.update(state=state, reason=reason) and is_void:
        _show(topic, delivery, as_done=False)
    if delivery.event.kind in (*overlay.SHOWN_AT_ONCE, Event.Kind.CI_REQUESTED):
        # What we show was wrong, and no pass may read it again soon.
        refresh = hints.refresh_pulls if isinstance(topic, PullRequest) else hints.refresh_issues
        refresh(topic.repository, [topic.number])


def _show(topic: Topic, delivery: Delivery, *, as_done: bool) -> None:
    if overlay.show(topic, delivery.event, as_done=as_done):
        follow_up(topic)
        if isinstance(topic, PullRequest) and topic.is_open and not topic.is_analysed:
            work.request_analysis(topic)
