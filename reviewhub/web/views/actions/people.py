"""Who looks at it, and when."""

from datetime import timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import assignments, attention


@form_action(forms.HandleForm)
def assign(pull: PullRequest, actor: Person, said: Said) -> str:
    person = assignments.assign(pull.pk, actor=actor, handle=said["handle"], seen_head=said["head"])
    return f"Assigned {person} to {pull}."


@form_action(forms.HandleForm)
def enrol_and_assign(pull: PullRequest, actor: Person, said: Said) -> str:
    person = assignments.assign(
        pull.pk, actor=actor, handle=said["handle"], seen_head=said["head"], enrol=True
    )
    return f"Added {person} to the roster as a reviewer, and assigned them to {pull}."


@form_action(forms.HandleForm)
def unassign(pull: PullRequest, actor: Person, said: Said) -> str:
    assignments.unassign(pull.pk, actor=actor, handle=said["handle"], seen_head=said["head"])
    return f"{said['handle']} is no longer assigned to {pull}."


@form_action()
def claim(pull: PullRequest, actor: Person, said: Said) -> str:
    assignments.claim(pull.pk, actor=actor, seen_head=said["head"])
    return f"You have claimed {pull}."


@form_action()
def release(pull: PullRequest, actor: Person, said: Said) -> str:
    assignments.release(pull.pk, actor=actor, seen_head=said["head"])
    return f"You have released {pull}."


@form_action(forms.HandOverForm)
def hand_over(pull: PullRequest, actor: Person, said: Said) -> str:
    attention.hand_over(pull.pk, actor=actor, to=said["to"], reason=said["reason"], seen_head=said["head"])
    return (
        f"Handed {pull} to {said['to'].replace('pool:', 'the ')}." if said["to"] else f"Handed {pull} back."
    )


@form_action(forms.SnoozeForm)
def snooze(pull: PullRequest, actor: Person, said: Said) -> str:
    until = timezone.localtime() + timedelta(days=said["days"])
    attention.snooze(pull.pk, actor=actor, until=until)
    return f"Snoozed {pull} until {format_date(until, 'j F')}, or until it is edited or you are mentioned."


@form_action()
def wake(pull: PullRequest, actor: Person, said: Said) -> str:
    attention.end_snooze(pull.pk, actor=actor)
    return f"{pull} is no longer snoozed."
