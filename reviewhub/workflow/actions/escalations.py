from django.db import transaction

from reviewers.models import Person, Role, Sig
from reviewhub.pulls.models import Escalation, Event, PullRequest, Topic
from reviewhub.workflow.actions.steps import begin, clean_name, is_repeat, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing, Outdated, forbid
from reviewhub.workflow.slack import notices
from reviewhub.workflow.staging import restage


@transaction.atomic
def escalate(
    pull_id: int,
    *,
    actor: Person,
    question: str,
    committer: str = "",
    sig: str = "",
    seen_head: str | None = None,
) -> None:
    """Put the pull request on hold until one committer, or someone in one SIG, has answered."""
    pull = begin(pull_id, actor, Policy.why_not_escalate, seen_head)
    ask(pull, actor, question, committer, sig)
    restage(pull)


@transaction.atomic
def answer(
    pull_id: int, *, actor: Person, escalation_id: int, text: str, seen_head: str | None = None
) -> None:
    pull = begin(pull_id, actor, Policy.why_not_escalate, seen_head)
    settle(pull, actor, escalation_id, text)
    restage(pull)


@transaction.atomic
def withdraw(pull_id: int, *, actor: Person, escalation_id: int) -> None:
    pull = begin(pull_id, actor, Policy.why_not_escalate, None)
    take_back(pull, actor, escalation_id)
    restage(pull)


def ask(topic: Topic, actor: Person, question: str, committer: str, sig: str) -> None:
    question = written(topic, question, if_empty="Write the question first.")
    committer, sig = clean_name(committer), clean_name(sig)
    if bool(committer) == bool(sig):
        raise Invalid("Choose either a committer or a SIG.")
    person = _committer_called(committer, topic, actor) if committer else None
    group = _sig_called(sig, topic) if sig else None
    said = {"person": person, "subject": group.name if group else "", "text": question}
    if not is_repeat(topic, Event.Kind.ESCALATED, actor, **said):
        event = record(topic, Event.Kind.ESCALATED, actor, **said)
        notices.of_question(topic.escalations.create(question=event, committer=person, sig=group))


def settle(topic: Topic, actor: Person, escalation_id: int, text: str) -> None:
    escalation = _find(topic, escalation_id)
    forbid(Policy.of(actor, topic.repository).why_not_answer_question(topic, escalation))
    text = written(topic, text, if_empty="Write the answer first.")
    _end(topic, escalation, Event.Kind.ESCALATION_ANSWERED, actor, text)


def take_back(topic: Topic, actor: Person, escalation_id: int) -> None:
    escalation = _find(topic, escalation_id)
    forbid(Policy.of(actor, topic.repository).why_not_withdraw_question(topic, escalation))
    _end(topic, escalation, Event.Kind.ESCALATION_WITHDRAWN, actor, "")


def _end(topic: Topic, escalation: Escalation, kind: Event.Kind, actor: Person, text: str) -> None:
    if earlier := escalation.outcome:
        if (earlier.kind, earlier.actor, earlier.text) == (kind, actor, text):
            return
        raise Outdated(f"{earlier} meanwhile. Add what you wrote as a comment.")
    escalation.outcome = record(topic, kind, actor, text=text)
    escalation.save(update_fields=["outcome"])


def _find(topic: Topic, escalation_id: int) -> Escalation:
    if escalation := topic.escalations.filter(pk=escalation_id).first():
        return escalation
    raise Missing(f"{topic} has no such design question.")


def _committer_called(handle: str, topic: Topic, actor: Person) -> Person:
    committers = topic.repository.roster.members.filter(role=Role.COMMITTER)
    member = committers.called(handle)
    if member is None:
        raise Invalid(f"{handle[:100]} is not a committer. Choose one from the roster.")
    if isinstance(topic, PullRequest) and member.person_id in (topic.author_id, actor.pk):
        raise Invalid("Neither you nor the author can settle your question. Choose someone else.")
    if member.person_id == actor.pk:
        raise Invalid("You cannot settle your own question. Choose someone else.")
    return member.person


def _sig_called(name: str, topic: Topic) -> Sig:
    if sig := topic.repository.roster.sigs.filter(name__iexact=name).first():
        return sig
    raise Invalid(f"There is no SIG called {name[:100]}. An admin can add one on the roster page.")
