from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls.models import Event, Label, PullRequest, Repository, Topic
from reviewhub.workflow.actions.steps import begin, clean_name, follow_up, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, NotAllowed, forbid


@transaction.atomic
def add(pull_id: int, *, actor: Person, name: str, seen_head: str | None = None) -> Label:
    pull = begin(pull_id, actor, Policy.why_not_label, seen_head)
    return put_on(pull, actor, _unless_ours(pull, name))


@transaction.atomic
def remove(pull_id: int, *, actor: Person, name: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_label, seen_head)
    take_off(pull, actor, _unless_ours(pull, name))


def put_on(topic: Topic, actor: Person, name: str) -> Label:
    name = _name(name)
    label = topic.repository.labels.filter(name__iexact=name).first() or _create(
        topic.repository, actor, name
    )
    if not topic.labels.contains(label):
        topic.labels.add(label)
        record(topic, Event.Kind.LABELED, actor, subject=label.name)
        follow_up(topic)
    return label


def take_off(topic: Topic, actor: Person, name: str) -> None:
    if label := topic.labels.filter(name__iexact=_name(name)).first():
        forbid(Policy.of(actor, topic.repository).why_not_remove_label(topic, label.name))
        topic.labels.remove(label)
        record(topic, Event.Kind.UNLABELED, actor, subject=label.name)
        follow_up(topic)


def _is_usable_name(name: str) -> bool:
    """Dots alone would read as a path in the address that removes a label."""
    return len(name) <= Label.LONGEST_NAME and name.isprintable() and bool(name.strip("."))


def _name(text: str) -> str:
    return clean_name(text, if_empty="Name a label.")


def _unless_ours(pull: PullRequest, text: str) -> str:
    name = _name(text)
    if pull.repository.writes and name.lower() == pull.repository.ready_label.lower():
        raise Invalid(f"ReviewHub keeps the label {name} in step with the stage. Change the stage instead.")
    return name


def _create(repository: Repository, actor: Person, name: str) -> Label:
    if not _is_usable_name(name):
        raise Invalid(f"A label is one line of words, with at most {Label.LONGEST_NAME} characters.")
    if reason := Policy.of(actor, repository).why_not_create_label(repository):
        raise NotAllowed(f"{repository} has no label {name}. {reason}")
    return repository.labels.get_or_create(name=name)[0]
