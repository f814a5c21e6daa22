from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.web.views.actions.findings import which
from reviewhub.workflow.actions import own_findings


@form_action(forms.FindingForm)
def withdraw(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.withdraw(pull.pk, actor=actor, **which(said))
    return "Withdrew the finding. The Activity tab keeps what it said."


@form_action(forms.FindingForm)
def mark_fixed(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.mark_fixed(pull.pk, actor=actor, **which(said))
    return "Marked the finding as fixed. You can undo that under “Improvements made”."


@form_action(forms.FindingForm)
def mark_not_fixed(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.mark_fixed(pull.pk, actor=actor, is_fixed=False, **which(said))
    return "The finding is open again."
