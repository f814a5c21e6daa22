from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import own_findings


@form_action(forms.FindingForm)
def withdraw(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.withdraw(pull.pk, actor=actor, fingerprint=said["fingerprint"], seen_head=said["head"])
    return "Withdrew the finding. The Activity tab keeps what it said."


@form_action(forms.FindingForm)
def mark_fixed(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.mark_fixed(pull.pk, actor=actor, fingerprint=said["fingerprint"], seen_head=said["head"])
    return "Marked the finding as fixed. You can undo that where it is now listed."


@form_action(forms.FindingForm)
def mark_not_fixed(pull: PullRequest, actor: Person, said: Said) -> str:
    own_findings.mark_fixed(
        pull.pk, actor=actor, fingerprint=said["fingerprint"], seen_head=said["head"], is_fixed=False
    )
    return "The finding is open again."
