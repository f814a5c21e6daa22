from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import work
from reviewhub.pulls.models import Event, Label, PullRequest
from reviewhub.workflow.actions.steps import begin, clean_name, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, NotAllowed, forbid
from reviewhub.workflow.staging import restage


@transaction.atomic
def add(pull_id: int, *, actor: Person, name: str, seen_head: str | None = None) -> Label:
    pull = begin(pull_id, actor, Policy.why_not_label, seen_head)
    name = _name(pull, name)
    label = pull.repository.labels.filter(name__iexact=name).first() or _create(pull, actor, name)
    if not pull.labels.contains(label):
        pull.labels.add(label)
        _conclude(pull, Event.Kind.LABELED, actor, label)
    return label


@transaction.atomic
def remove(pull_id: int, *, actor: Person, name: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_label, seen_head)
    if label := pull.labels.filter(name__iexact=_name(pull, name)).first():
        forbid(Policy.of(actor, pull.repository).why_not_remove_label(pull, label.name))
        pull.labels.remove(label)
        _conclude(pull, Event.Kind.UNLABELED, actor, label)


def _is_usable_name(name: str) -> bool:
    """Dots alone would read as a path in the address that removes a label."""
    return len(name) <= Label.LONGEST_NAME and name.isprintable() and bool(name.strip("."))


def _name(pull: PullRequest, text: str) -> str:
    name = clean_name(text, if_empty="Name a label.")
    if pull.repository.writes and name.lower() == pull.repository.ready_label.lower():
        raise Invalid(f"ReviewHub keeps the label {name} in step with the stage. Change the stage instead.")
    return name


def _create(pull: PullRequest, actor: Person, name: str) -> Label:
    if not _is_usable_name(name):
        raise Invalid(f"A label is one line of words, with at most {Label.LONGEST_NAME} characters.")
    if reason := Policy.of(actor, pull.repository).why_not_create_label(pull.repository):
        raise NotAllowed(f"{pull.repository} has no label {name}. {reason}")
    return pull.repository.labels.get_or_create(name=name)[0]


def _conclude(pull: PullRequest, kind: Event.Kind, actor: Person, label: Label) -> None:
    record(pull, kind, actor, subject=label.name)
    restage(pull)
    work.request_routing(pull)
