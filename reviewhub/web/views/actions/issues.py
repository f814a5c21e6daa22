"""The forms of an issue's page."""

from django.urls import reverse

from reviewers.models import Person
from reviewhub.pulls.models import Issue
from reviewhub.web.issue_page.forms import DuplicateForm, EscalateForm
from reviewhub.web.lookups import get_issue
from reviewhub.web.pull_page import forms
from reviewhub.web.undo import Undo
from reviewhub.web.views.actions.base import Done, FormActions, Said
from reviewhub.web.views.actions.refused_forms import show_on_issue
from reviewhub.workflow.actions import issues

form_action = FormActions(get_issue, show_on_issue)


@form_action(forms.LabelForm)
def add_label(issue: Issue, actor: Person, said: Said) -> str:
    return f"Added the label {issues.add_label(issue.pk, actor=actor, name=said['name'])}."


@form_action(forms.LabelForm)
def remove_label(issue: Issue, actor: Person, said: Said) -> Done:
    issues.remove_label(issue.pk, actor=actor, name=said["name"])
    return Done(f"Removed the label {said['name']}.", _undo(issue, "add-label", name=said["name"]))


@form_action(forms.HandleForm)
def assign(issue: Issue, actor: Person, said: Said) -> str:
    return f"Assigned {issue} to {issues.assign(issue.pk, actor=actor, handle=said['handle'])}."


@form_action(forms.HandleForm)
def unassign(issue: Issue, actor: Person, said: Said) -> Done:
    issues.unassign(issue.pk, actor=actor, handle=said["handle"])
    return Done(f"Unassigned {said['handle']}.", _undo(issue, "assign", handle=said["handle"]))


@form_action(DuplicateForm)
def close_as_duplicate(issue: Issue, actor: Person, said: Said) -> Done:
    issues.close_as_duplicate(issue.pk, actor=actor, original=said["original"], note=said["note"])
    return Done(f"Closed {issue} as a duplicate of #{said['original']}.", _undo(issue, "reopen"))


@form_action()
def reopen(issue: Issue, actor: Person, said: Said) -> str:
    issues.reopen(issue.pk, actor=actor)
    return f"Reopened {issue}."


@form_action(DuplicateForm)
def tell_apart(issue: Issue, actor: Person, said: Said) -> Done:
    original = said["original"]
    issues.tell_apart(issue.pk, actor=actor, original=original)
    undo = _undo(issue, "untell-apart", original=original)
    return Done(f"{issue} will not be offered as a duplicate of #{original} again.", undo)


@form_action(DuplicateForm)
def untell_apart(issue: Issue, actor: Person, said: Said) -> str:
    issues.untell_apart(issue.pk, actor=actor, original=said["original"])
    return f"{issue} can be offered as a duplicate of #{said['original']} again."


@form_action(EscalateForm)
def escalate(issue: Issue, actor: Person, said: Said) -> str:
    issues.escalate(issue.pk, actor=actor, question=said["question"], **said["decider"])
    return "Escalated your question."


@form_action(forms.QuestionForm)
def answer_question(issue: Issue, actor: Person, said: Said) -> str:
    issues.answer(issue.pk, actor=actor, escalation_id=said["question"], text=said["text"])
    return "Answered the question."


@form_action(forms.QuestionForm)
def withdraw_question(issue: Issue, actor: Person, said: Said) -> str:
    issues.withdraw(issue.pk, actor=actor, escalation_id=said["question"])
    return "Withdrew your question."


@form_action(forms.DeliveryForm)
def retry_delivery(issue: Issue, actor: Person, said: Said) -> str:
    issues.retry(issue.pk, actor=actor, delivery_id=said["delivery"])
    return "Trying to send it to GitHub."


def _undo(issue: Issue, action: str, **fields: object) -> Undo:
    return Undo(reverse(f"issue:{action}", args=[issue.repository.full_name, issue.number]), fields.items())
