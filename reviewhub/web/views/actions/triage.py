"""CI, labels, the expedite flag, duplicates, and writes that GitHub has not taken."""

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import deliveries, labels, triage


@form_action()
def start_ci(pull: PullRequest, actor: Person, said: Said) -> str:
    triage.start_ci(pull.pk, actor=actor, seen_head=said["head"])
    return f"Asked for CI to run on {pull}, at `{said['head'][:8]}`."


@form_action(forms.LabelForm)
def add_label(pull: PullRequest, actor: Person, said: Said) -> str:
    label = labels.add(pull.pk, actor=actor, name=said["name"], seen_head=said["head"])
    return f"Added the label {label}."


@form_action(forms.LabelForm)
def remove_label(pull: PullRequest, actor: Person, said: Said) -> str:
    labels.remove(pull.pk, actor=actor, name=said["name"], seen_head=said["head"])
    return f"Removed the label {said['name']}."


@form_action(forms.ExpediteForm)
def expedite(pull: PullRequest, actor: Person, said: Said) -> str:
    triage.expedite(pull.pk, actor=actor, reason=said["reason"], until=said["until"], seen_head=said["head"])
    return f"Flagged {pull} for expedited attention."


@form_action()
def stop_expediting(pull: PullRequest, actor: Person, said: Said) -> str:
    triage.stop_expediting(pull.pk, actor=actor, seen_head=said["head"])
    return f"{pull} is no longer expedited."


@form_action(forms.DuplicateForm)
def close_as_duplicate(pull: PullRequest, actor: Person, said: Said) -> str:
    original = said["original"]
    triage.close_as_duplicate(
        pull.pk, actor=actor, original=original, note=said["note"], seen_head=said["head"]
    )
    return f"Closed {pull} as a duplicate of #{original}."


@form_action()
def reopen(pull: PullRequest, actor: Person, said: Said) -> str:
    triage.reopen(pull.pk, actor=actor)
    return f"Reopened {pull}."


@form_action()
def refresh(pull: PullRequest, actor: Person, said: Said) -> str:
    triage.refresh(pull.pk, actor=actor)
    return f"Reading {pull} again. Reload in a moment."


@form_action(forms.DeliveryForm)
def retry_delivery(pull: PullRequest, actor: Person, said: Said) -> str:
    deliveries.retry(pull.pk, actor=actor, delivery_id=said["delivery"])
    return "Trying to send it to GitHub."
