from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, PullRequest
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Missing, forbid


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
    work.request_delivery(pull)
