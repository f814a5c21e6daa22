from typing import Any

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import findings


@form_action(forms.FindingForm)
def dismiss(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.dismiss(pull.pk, actor=actor, reason=said["reason"], **which(said))
    return "Dismissed the finding. You can undo that under “Dismissed”."


@form_action(forms.FindingForm)
def restore(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.restore(pull.pk, actor=actor, **which(said))
    return "The finding is open again."


@form_action(forms.FindingForm)
def answer(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.answer(pull.pk, actor=actor, text=said["reason"], **which(said))
    return "Answered the finding. It stays open until a reviewer accepts your answer."


@form_action(forms.FindingForm)
def accept_answer(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.accept_answer(pull.pk, actor=actor, **which(said))
    return "Accepted the answer, which dismisses the finding. You can undo that under “Dismissed”."


@form_action(forms.FindingForm)
def reopen(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.reopen(pull.pk, actor=actor, reason=said["reason"], **which(said))
    return "Reopened the finding."


@form_action()
def analyse_again(pull: PullRequest, actor: Person, said: Said) -> str:
    findings.analyse_again(pull.pk, actor=actor)
    return f"Analysing {pull} again."


def which(said: Said) -> dict[str, Any]:
    return {"fingerprint": said["fingerprint"], "seen_head": said["head"]}
