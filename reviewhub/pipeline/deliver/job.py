"""Sends the deliveries of one pull request or issue, in order."""

from django.db.models import Q

from reviewhub.clients.github.errors import Rejected
from reviewhub.clients.github.oauth import SignInAgain
from reviewhub.pipeline.deliver import attempts, ci, pace, plans
from reviewhub.pipeline.deliver.issues import IssueLine
from reviewhub.pipeline.deliver.steps import Line, NotToBeSent, PlanAgain, reason_for
from reviewhub.pulls import work
from reviewhub.pulls.models import Delivery, PullRequest
from reviewhub.workflow import outbox
from reviewhub.workflow.actions.deliveries import give_up

State = Delivery.State


@work.DELIVER.handles
def deliver(pull_id: int) -> None:
    _send_all(Q(pull=pull_id))


@work.DELIVER_FOR_ISSUE.handles
def deliver_for_issue(issue_id: int) -> None:
    _send_all(Q(issue=issue_id))


@work.DELIVER.on_give_up
def refuse_first(pull_id: int, reason: str) -> None:
    _refuse_first(Q(pull=pull_id), reason)


@work.DELIVER_FOR_ISSUE.on_give_up
def refuse_first_for_issue(issue_id: int, reason: str) -> None:
    _refuse_first(Q(issue=issue_id), reason)


def _send_all(on_topic: Q) -> None:
    while delivery := _next_of(on_topic):
        try:
            with pace.patience():
                _advance(delivery)
        except NotToBeSent as reason:
            give_up(delivery, State.KEPT, str(reason))
        except SignInAgain as reason:
            if delivery.event.kind in outbox.IN_OWN_NAME:  # anything else is planned again, in our name
                give_up(delivery, State.KEPT, str(reason))
        except PlanAgain:
            continue
        except Rejected as refusal:
            give_up(delivery, State.REFUSED, reason_for(refusal))


def _refuse_first(on_topic: Q, reason: str) -> None:
    """Whatever keeps crashing the job must not hold up the deliveries behind it."""
    if delivery := _next_of(on_topic):
        give_up(delivery, State.REFUSED, reason)
        work.request_delivery(delivery.topic)


def _next_of(on_topic: Q) -> Delivery | None:
    waiting = Delivery.objects.filter(on_topic, state=State.SENDING)
    return waiting.select_related(
        "pull__repository", "issue__repository", "event__actor", "event__review"
    ).first()


def _advance(delivery: Delivery) -> None:
    """Make its next write, or find that none is needed."""
    topic = delivery.topic
    line = Line(topic) if isinstance(topic, PullRequest) else IssueLine(topic)
    if doubts := list(delivery.writes.filter(is_made=False)):
        attempts.let_settle(doubts)
        pace.wait_for_turn()
        if any(write.echo_key for write in doubts):
            line.read_back()
            delivery.refresh_from_db()
            if delivery.state != State.SENDING:
                return
    if reason := outbox.why_not_send(delivery.event):
        raise NotToBeSent(reason)
    pace.wait_for_turn()

    tried = {write.step: write for write in delivery.writes.all()}
    made = {name for name, write in tried.items() if write.is_made}
    steps = [step for step in plans.steps_for(line, delivery.event, tried) if step.name not in made]
    if not steps:
        Delivery.objects.filter(pk=delivery.pk).update(state=State.SENT)
        return
    if steps[0].starts_ci and isinstance(line, Line):
        ci.check_head(line, delivery.event)
    attempts.make(line, steps[0], delivery, is_last=len(steps) == 1)
