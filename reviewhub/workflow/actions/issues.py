"""Triage of an issue. Labels, questions and retries take the same steps as on a pull request."""

from django.db import transaction

from reviewers.models import Person
from reviewhub.pulls import overlay
from reviewhub.pulls.models import Event, Issue, IssueDistinction, Label
from reviewhub.workflow import originals
from reviewhub.workflow.actions import deliveries, escalations, labels
from reviewhub.workflow.actions.steps import clean_name, follow_up, is_repeat, record, written
from reviewhub.workflow.policy import IssueCheck, Policy
from reviewhub.workflow.refusals import Invalid, forbid

Kind = Event.Kind

MOST_ASSIGNEES = 10  # GitHub's limit.


@transaction.atomic
def add_label(issue_id: int, *, actor: Person, name: str) -> Label:
    return labels.put_on(_begin(issue_id, actor, Policy.why_not_label), actor, name)


@transaction.atomic
def remove_label(issue_id: int, *, actor: Person, name: str) -> None:
    labels.take_off(_begin(issue_id, actor, Policy.why_not_label), actor, name)


@transaction.atomic
def assign(issue_id: int, *, actor: Person, handle: str) -> Person:
    issue = _begin(issue_id, actor, Policy.why_not_assign_issue)
    person = _candidate_called(handle, issue)
    if issue.assignees.contains(person):
        return person
    if issue.assignees.count() >= MOST_ASSIGNEES:
        raise Invalid(f"An issue has at most {MOST_ASSIGNEES} assignees. Take one off first.")
    _do(issue, Kind.ASSIGNEE_ADDED, actor, person=person)
    return person


@transaction.atomic
def unassign(issue_id: int, *, actor: Person, handle: str) -> None:
    issue = _begin(issue_id, actor, Policy.why_not_assign_issue)
    named = Person.objects.called(clean_name(handle, if_empty="Choose someone."))
    if person := named.filter(assigned_issues=issue).first():
        _do(issue, Kind.ASSIGNEE_REMOVED, actor, person=person)


@transaction.atomic
def escalate(issue_id: int, *, actor: Person, question: str, committer: str = "", sig: str = "") -> None:
    escalations.ask(_begin(issue_id, actor, Policy.why_not_escalate), actor, question, committer, sig)


@transaction.atomic
def answer(issue_id: int, *, actor: Person, escalation_id: int, text: str) -> None:
    escalations.settle(_begin(issue_id, actor, Policy.why_not_escalate), actor, escalation_id, text)


@transaction.atomic
def withdraw(issue_id: int, *, actor: Person, escalation_id: int) -> None:
    escalations.take_back(_begin(issue_id, actor, Policy.why_not_escalate), actor, escalation_id)


@transaction.atomic
def close_as_duplicate(issue_id: int, *, actor: Person, original: int, note: str = "") -> None:
    issue = originals.lock_with(issue_id, original)
    if not issue.is_open and is_repeat(issue, Kind.CLOSED_AS_DUPLICATE, actor, subject=f"#{original}"):
        return
    forbid(Policy.of(actor, issue.repository).why_not_close(issue))
    if reason := originals.why_not_original(issue, original):
        raise Invalid(reason)
    _do(issue, Kind.CLOSED_AS_DUPLICATE, actor, subject=f"#{original}", text=written(issue, note))


@transaction.atomic
def reopen(issue_id: int, *, actor: Person) -> None:
    """Undoes `close_as_duplicate`. Other closings are the source's to undo."""
    issue = _begin(issue_id, actor, Policy.why_not_reopen)
    if issue.is_open:
        return
    if not can_be_reopened(issue):
        raise Invalid(f"{issue} was not closed here as a duplicate, so it cannot be reopened here.")
    _do(issue, Kind.REOPENED, actor)


@transaction.atomic
def tell_apart(issue_id: int, *, actor: Person, original: int, note: str = "") -> None:
    """Say that it is no duplicate of that issue. Neither is offered as the other's original again."""
    issue = _begin(issue_id, actor, Policy.why_not_tell_issues_apart)
    other = _other_issue(issue, original)
    if not IssueDistinction.objects.between(issue, other).exists():
        event = record(issue, Kind.TOLD_APART, actor, subject=str(other), text=written(issue, note))
        issue.distinctions.create(original=other, event=event)


@transaction.atomic
def untell_apart(issue_id: int, *, actor: Person, original: int) -> None:
    issue = _begin(issue_id, actor, Policy.why_not_tell_issues_apart)
    other = _other_issue(issue, original)
    if IssueDistinction.objects.between(issue, other).delete()[0]:
        record(issue, Kind.UNTOLD_APART, actor, subject=str(other))


@transaction.atomic
def retry(issue_id: int, *, actor: Person, delivery_id: int) -> None:
    deliveries.send_again(Issue.objects.locked(issue_id), actor, delivery_id)


def can_be_reopened(issue: Issue) -> bool:
    return originals.original_of(issue) is not None


def _begin(issue_id: int, actor: Person, why_not: IssueCheck) -> Issue:
    issue = Issue.objects.locked(issue_id)
    forbid(why_not(Policy.of(actor, issue.repository), issue))
    return issue


def _do(issue: Issue, kind: Event.Kind, actor: Person, **details: object) -> None:
    overlay.show(issue, record(issue, kind, actor, **details), as_done=True)
    follow_up(issue)


def _candidate_called(handle: str, issue: Issue) -> Person:
    """Whoever wrote an issue may well be the one to see to it."""
    handle = clean_name(handle, if_empty="Choose someone.")
    on_roster = issue.repository.roster.members.active().values("person")
    named = Person.objects.called(handle)
    suggested = issue.suggested_people.values("person")
    if person := (
        named.filter(pk__in=on_roster) or named.filter(pk__in=suggested) or named.filter(issues=issue)
    ).first():
        return person
    raise Invalid(f"{handle[:100]} is not on the roster. An admin can add them on the roster page.")


def _other_issue(issue: Issue, number: int) -> Issue:
    if other := issue.repository.issues.present().exclude(pk=issue.pk).filter(number=number).first():
        return other
    raise Invalid(f"{issue.repository} has no other issue #{number}. Check the number.")
