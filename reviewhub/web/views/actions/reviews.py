"""Verdicts, and design questions."""

from reviewers.models import Person
from reviewhub.analysis.wording import count
from reviewhub.pulls.models import PullRequest, Review
from reviewhub.web.pull_page import forms
from reviewhub.web.views.actions.base import Said, form_action
from reviewhub.workflow.actions import escalations, reviews

Verdict = Review.Verdict

_DONE = {
    Verdict.APPROVE: "Approved",
    Verdict.REQUEST_CHANGES: "Requested changes on",
    Verdict.COMMENT: "Left a review comment on",
}


@form_action(forms.ReviewForm)
def review(pull: PullRequest, actor: Person, said: Said) -> str:
    head, body, findings = said["head"], said["body"], said["findings"]
    company = f" with {count(len(set(findings)), 'finding')}" if findings else ""
    if said["verdict"] == "ready":
        reviews.mark_ready(pull.pk, actor=actor, seen_head=head, note=body, findings=findings)
        return _with_stage(f"Marked {pull} ready for a committer{company}.", pull)
    if said["verdict"] == "reply":
        reviews.comment(pull.pk, actor=actor, seen_head=head, body=body)
        left_out = " The findings that you ticked were not sent: they go with a review." if findings else ""
        return _with_stage(f"Commented on {pull}.{left_out}", pull)
    verdict = Verdict(said["verdict"])
    reviews.review(pull.pk, actor=actor, verdict=verdict, seen_head=head, body=body, findings=findings)
    return _with_stage(f"{_DONE[verdict]} {pull}{company}.", pull)


@form_action(forms.SendBackForm)
def send_back(pull: PullRequest, actor: Person, said: Said) -> str:
    head, note = said["head"], said["note"]
    if said["to"] == "author":
        reviews.review(pull.pk, actor=actor, verdict=Verdict.REQUEST_CHANGES, seen_head=head, body=note)
    else:
        reviews.send_back(pull.pk, actor=actor, seen_head=head, note=note)
    return _with_stage(f"Sent {pull} back to its {said['to']}.", pull)


@form_action(forms.ObjectionForm)
def dismiss_objection(pull: PullRequest, actor: Person, said: Said) -> str:
    handle = said["handle"]
    reviews.dismiss_objection(
        pull.pk, actor=actor, handle=handle, reason=said["reason"], seen_head=said["head"]
    )
    return _with_stage(f"Dismissed the objection of {handle}.", pull)


@form_action(forms.EscalateForm)
def escalate(pull: PullRequest, actor: Person, said: Said) -> str:
    escalations.escalate(
        pull.pk, actor=actor, question=said["question"], seen_head=said["head"], **said["decider"]
    )
    return _with_stage("Escalated your question.", pull)


@form_action(forms.QuestionForm)
def answer_question(pull: PullRequest, actor: Person, said: Said) -> str:
    escalations.answer(
        pull.pk, actor=actor, escalation_id=said["question"], text=said["text"], seen_head=said["head"]
    )
    return _with_stage("Answered the question.", pull)


@form_action(forms.QuestionForm)
def withdraw_question(pull: PullRequest, actor: Person, said: Said) -> str:
    escalations.withdraw(pull.pk, actor=actor, escalation_id=said["question"])
    return _with_stage("Withdrew your question.", pull)


def _with_stage(done: str, before: PullRequest) -> str:
    stage = PullRequest.objects.only("stage").get(pk=before.pk).get_stage_display()
    return f"{done} Its stage is {'still' if stage == before.get_stage_display() else 'now'} “{stage}”."
